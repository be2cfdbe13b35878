#pragma once

#include <string>

namespace tunewright::inline compile {

// What a user needs of a failed compiler's log: the errors in their own files and those of the
// spec, with the first one first. Warnings, statistics and what is said of generated code are left
// out.
std::string explain_errors(const std::string& log);

}  // namespace tunewright::inline compile
