// Each kind of error has its own exit status.
#pragma once

#include <stdexcept>
#include <string>

namespace tunewright::inline support {

// Bad usage or input: status 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// No device, no compiler, a full disk: status 3.
class EnvironmentError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Throws an EnvironmentError that adds errno's meaning to `action`.
[[noreturn]] void throw_errno(const std::string& action);

}  // namespace tunewright::inline support
