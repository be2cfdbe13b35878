#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tunewright::inline interchange {

// Every trial of the databases as T4 results, version 1.0.0. What T4 has no field for, such as the
// kernel and the workload, stands in each result under `tunewright`.
std::string trials_as_t4(const std::vector<std::filesystem::path>& databases);

}  // namespace tunewright::inline interchange
