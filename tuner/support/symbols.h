#pragma once

#include <optional>
#include <string>

namespace tunewright::inline support {

// The symbol as C++ spells it, or unchanged if it is not mangled.
std::string demangle(const std::string& symbol);

// If the dynamic loader's message is about a symbol that it could not find: what the user can do.
std::optional<std::string> explain_undefined_symbol(const std::string& message);

}  // namespace tunewright::inline support
