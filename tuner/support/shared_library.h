#pragma once

#include <memory>
#include <string>

namespace tunewright::inline support {

class SharedLibrary {
 public:
  // Throws EnvironmentError, as does asking for a symbol that it lacks.
  // A function that it calls is looked for at the first call, so one that it never reaches may be
  // missing.
  explicit SharedLibrary(const std::string& file);

  template <class Function>
  Function* function(const std::string& name) const {
    return reinterpret_cast<Function*>(address_of(name));
  }

 private:
  void* address_of(const std::string& name) const;

  std::unique_ptr<void, int (*)(void*)> handle_;
};

}  // namespace tunewright::inline support

// The symbol behind a name that a header may redefine, as cuda.h turns cuMemAlloc into _v2.
#define TUNEWRIGHT_SYMBOL_NAME(name) TUNEWRIGHT_QUOTE(name)
#define TUNEWRIGHT_QUOTE(name) #name
