#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "tuner/cache/tuning_cache.h"

namespace tunewright {

// The latest winner for each kernel, device model and workload, in an order that depends on nothing
// else. A database's winners replace those of `caches`, and a later cache's an earlier one's.
// Winners of a spec whose parameters or axes have since changed are left out, with a warning.
TuningCache collect_winners(const std::vector<TuningCache>& caches,
                            const std::vector<std::filesystem::path>& databases,
                            const std::function<void(const std::string&)>& warn);

// Throws InputError, naming the file.
TuningCache read_cache(const std::filesystem::path& file);

}  // namespace tunewright
