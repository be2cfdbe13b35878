// What the winners of release 0.1.0 mean today. Its caches and results databases hold no spans and
// no failures.
#pragma once

#include "tuner/cache/tuning_cache.h"

namespace tunewright {

// That release checked sizes from 1 to one above the tuned size, unless it marked the entry as
// matching only exactly.
Span span_checked_by_version_1(const KernelDefinition& kernel, const NamedValues& workload,
                               bool exact_only);

// For a workload on which the default has no time.
Failure default_failure_of_version_1(CacheEntry at);

}  // namespace tunewright
