// Names, values and expressions as C++ for the generated header.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "tuner/expression/syntax.h"

namespace tunewright {

// Other characters become '_', and a keyword gets one added.
std::string cpp_identifier(std::string_view name);

std::string cpp_string(std::string_view text);

// A name becomes a std::string_view.
std::string cpp_literal(const Value& value);

// In terms of header_support.h. `spell` gives the C++ for each name in it.
std::string cpp_expression(const Node& node,
                           const std::function<std::string(const std::string&)>& spell);

}  // namespace tunewright
