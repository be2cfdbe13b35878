#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <span>

#include "tuner/support/progress.h"

namespace tunewright {

using SpecFiles = std::map<std::string, std::set<std::filesystem::path>>;  // by kernel

// `places` are specs, and folders that have some in them or one level down. A spec that was named
// hides those of its name that were only found.
SpecFiles find_specs(std::span<const std::filesystem::path> places,
                     std::set<std::filesystem::path>& folders_read, const Listener& listener);

}  // namespace tunewright
