// One look-up by the library's own code, for the tool.
#pragma once

#include "tuner/cache/rules.h"
#include "tuner/cache/tuning_cache.h"

namespace tunewright {

struct Answer {
  tunings::Match match = tunings::Match::unsupported;
  std::optional<NamedValues> parameters;  // nothing: the baseline, or unsupported
  NamedValues derived;                    // those that can be evaluated
  tunings::Launch launch;
  std::optional<CacheEntry> entry;
};

// `workload` has every axis, and for `block: auto` it may have the block. Throws InputError.
Answer query(const TuningCache& cache, const std::string& name, const CachedDevice& device,
             const NamedValues& workload);

}  // namespace tunewright
