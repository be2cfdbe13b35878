#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <span>

#include "tuner/compile/context.h"

namespace tunewright::inline api {

using SpecFiles = std::map<std::string, std::set<std::filesystem::path>>;  // by kernel

// `places` are specs, and folders that have some in them or one level down. A spec that was named
// hides those of its name that were only found.
SpecFiles find_specs(std::span<const std::filesystem::path> places,
                     std::set<std::filesystem::path>& folders_read, const Context& context);

}  // namespace tunewright::inline api
