#pragma once

#include "bench/sampling.h"

namespace tunewright::bench {

// What the cache library costs a program, beside a table of its own and a bare read of the file.
void register_cache_entries(const SamplingPlan& plan, bool& any_failed);

}  // namespace tunewright::bench
