#pragma once

#include <map>
#include <set>
#include <span>

#include "tuner/cache/tuning_cache.h"
#include "tuner/compile/context.h"

namespace tunewright::inline tuning {

// Compiles the winners of these entries from today's sources, and gives the hash of each one's
// machine code and data, or an empty one if it does not compile. Adds what the compiler read to
// `files_read`. An entry for which this machine has no compiler is left out.
std::map<const CacheEntry*, std::string> build_hashes_today(
    const Spec& spec, const TuningCache& cache, std::span<const CacheEntry* const> entries,
    std::set<std::filesystem::path>& files_read, const Context& context);

}  // namespace tunewright::inline tuning
