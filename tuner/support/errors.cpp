#include "tuner/support/errors.h"

#include <cerrno>
#include <system_error>

namespace tunewright {

void throw_errno(const std::string& action) {
  throw EnvironmentError(action + ": " + std::generic_category().message(errno));
}

}  // namespace tunewright
