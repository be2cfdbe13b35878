#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tunewright {

// "unknown key 'defualt'; did you mean 'default'?", or all the choices where none is near.
std::string unknown_name(std::string_view what, std::string_view name,
                         const std::vector<std::string>& known);

}  // namespace tunewright
