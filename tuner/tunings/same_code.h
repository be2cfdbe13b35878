#pragma once

#include <set>
#include <span>

#include "tuner/cache/tuning_cache.h"
#include "tuner/compile/context.h"

namespace tunewright::inline tuning {

// Compiles the winners of these entries from today's sources, and returns those whose machine code
// and data come out as they were tuned. Adds what the compiler read to `files_read`. A winner that
// cannot be compiled here is not among them.
std::set<const CacheEntry*> entries_with_same_code(const Spec& spec, const TuningCache& cache,
                                                   std::span<const CacheEntry* const> entries,
                                                   std::set<std::filesystem::path>& files_read,
                                                   const Context& context);

}  // namespace tunewright::inline tuning
