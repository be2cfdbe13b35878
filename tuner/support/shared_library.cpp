#include "tuner/support/shared_library.h"

#include <dlfcn.h>

#include "tuner/support/errors.h"

namespace tunewright::inline support {

SharedLibrary::SharedLibrary(const std::string& file)
    : handle_(::dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL), ::dlclose) {
  if (!handle_) throw EnvironmentError(::dlerror());
}

void* SharedLibrary::address_of(const std::string& name) const {
  void* address = ::dlsym(handle_.get(), name.c_str());
  if (address == nullptr) throw EnvironmentError(::dlerror());
  return address;
}

}  // namespace tunewright::inline support
