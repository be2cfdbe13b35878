#include "tuner/support/errors.h"

#include <cerrno>
#include <system_error>

namespace tunewright::inline support {

void throw_errno(const std::string& action) {
  throw EnvironmentError(action + ": " + std::generic_category().message(errno));
}

}  // namespace tunewright::inline support
