// What is known today of the places where a cache's entries were once checked.
#pragma once

#include <span>

#include "tuner/tunings/cache_records.h"

namespace tunewright::inline tuning {

// A span says nothing of sizes that a condition ruled out when it was checked. So if `now` drops or
// changes such a condition, entries that were checked under `then` keep only their own workloads.
void narrow_if_loosened(const KernelDefinition& then, const KernelDefinition& now,
                        std::vector<CacheEntry>& entries);

// Whether the entry has that configuration, for a device that may be served by the same entries.
bool is_about(const CacheEntry& entry, const DeviceModel& device,
              const std::optional<NamedValues>& parameters);

// An entry whose span holds a failure of its configuration keeps only its own workload.
void narrow_by_failures(CachedKernel& kernel, std::span<const Failure> failures);

// Takes from `earlier` the failures that `later` has since looked at again, with other code.
void drop_superseded(std::vector<Failure>& earlier, const CachedKernel& later);

// A look-up needs the default's. Those of winners can still narrow what is merged in later.
void drop_needless_failures(CachedKernel& kernel);

// A default that fails on a tuned workload is not checked on others, so its failure has no bounds.
// This ends it where the default passed, in `span` around `tuned`.
void bound_failure(const KernelDefinition& kernel, Failure& failure, const NamedValues& tuned,
                   const Span& span);

}  // namespace tunewright::inline tuning
