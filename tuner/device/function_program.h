#pragma once

#include "tuner/device/device.h"
#include "tuner/support/shared_library.h"

namespace tunewright::inline device {

// A host function in a generated shared object.
class FunctionProgram : public Program {
 public:
  explicit FunctionProgram(const Executable& code, void* stream = nullptr);

  Region constant(std::size_t index) override;
  void launch(const Call& call, std::span<void*> slots) override;

 protected:
  // Calls one of the wrapper's functions that give a kernel or a symbol.
  Region look_up(const std::string& symbol) const;

  const SharedLibrary& library() const { return library_; }

  // After it returned this status, or threw (0).
  virtual bool may_lack_memory(int /*status*/) const { return false; }

 private:
  [[noreturn]] void fail(const std::string& cause, int status) const;

  Executable code_;
  SharedLibrary library_;
  int (*entry_)(void** slots, void* stream);
  void* stream_;
};

}  // namespace tunewright::inline device
