#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tunewright::inline interchange {

// Every trial of the databases, with a column for each axis and parameter.
std::string trials_as_csv(const std::vector<std::filesystem::path>& databases);

}  // namespace tunewright::inline interchange
