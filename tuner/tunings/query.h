// Look-ups by the library's own code, for the tool.
#pragma once

#include <memory>

#include "tuner/cache/rules.h"
#include "tuner/cache/tuning_cache.h"

namespace tunewright {
class TunedKernel;
}

namespace tunewright::inline tuning {

struct Answer {
  tunings::Match match = tunings::Match::unsupported;
  std::optional<NamedValues> parameters;  // nothing: the baseline, or unsupported
  NamedValues derived;                    // those that can be evaluated
  tunings::Launch launch;
  std::optional<CacheEntry> entry;
  std::string reason;  // why it is unsupported
};

// One kernel of a cache on one device. Both members throw InputError.
class KernelQueries {
 public:
  KernelQueries(TuningCache cache, const std::string& name, const CachedDevice& device);

  // `workload` has every axis, and for `block: auto` it may have the block.
  Answer ask(const NamedValues& workload) const;

 private:
  std::vector<CacheEntry> entries_;  // in the order of the file
  std::shared_ptr<const TunedKernel> kernel_;
};

inline Answer query(const TuningCache& cache, const std::string& name, const CachedDevice& device,
                    const NamedValues& workload) {
  return KernelQueries(cache, name, device).ask(workload);
}

}  // namespace tunewright::inline tuning
