#include "tuner/device/function_program.h"

#include <cerrno>

#include "tuner/support/errors.h"
#include "tuner/support/symbols.h"

namespace tunewright::inline device {
namespace {

SharedLibrary open_variant(const Executable& code) {
  try {
    return SharedLibrary(code.file);
  } catch (const EnvironmentError& error) {
    if (const auto cause = explain_undefined_symbol(error.what()))
      throw VariantFailure(Status::compile_failed, *cause);
    throw EnvironmentError(std::string("cannot load a compiled variant: ") + error.what());
  }
}

}  // namespace

FunctionProgram::FunctionProgram(const Executable& code, void* stream)
    : code_(code),
      library_(open_variant(code)),
      entry_(library_.function<int(void**, void*)>(code.symbol)),
      stream_(stream) {}

void FunctionProgram::fail(const std::string& cause, int status) const {
  if (errno == ENOMEM || may_lack_memory(status)) throw VariantOutOfMemory(cause);
  throw VariantFailure(Status::launch_failed, cause);
}

Region FunctionProgram::look_up(const std::string& symbol) const {
  void* address = nullptr;
  std::size_t bytes = 0;
  if (const int error = library_.function<int(void**, std::size_t*)>(symbol)(&address, &bytes)) {
    fail("the CUDA runtime cannot load it: error " + std::to_string(error), error);
  }
  return {static_cast<std::byte*>(address), bytes};
}

Region FunctionProgram::constant(std::size_t index) {
  return look_up(code_.constant_symbols.at(index));
}

void FunctionProgram::launch(const Call& /*call*/, std::span<void*> slots) {
  int status = 0;
  errno = 0;
  try {
    status = entry_(slots.data(), stream_);
  } catch (const std::bad_alloc& error) {
    throw VariantOutOfMemory(std::string("it threw: ") + error.what());
  } catch (const std::exception& error) {
    fail(std::string("it threw: ") + error.what(), 0);
  }
  if (status != 0) fail("it returned status " + std::to_string(status), status);
}

}  // namespace tunewright::inline device
