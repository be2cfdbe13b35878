#pragma once

#include <string>
#include <vector>

namespace tunewright::inline support {

// Quoted unless YAML reads it as this text anywhere.
std::string yaml_text(const std::string& text);
std::string yaml_list(const std::vector<std::string>& items);

}  // namespace tunewright::inline support
