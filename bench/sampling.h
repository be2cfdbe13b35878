// How long an entry is sampled. Google Benchmark would repeat it until the samples themselves add
// up to the time asked for, though flushing the cache for one can take a hundred times as long.
#pragma once

#include <string>
#include <vector>

#include "tuner/judge/sampling_limit.h"

namespace tunewright::bench {

// Reads --benchmark_min_time and --benchmark_min_warmup_time, from `arguments` or else the
// environment. Replaces them with values at which Google Benchmark calls an entry once for each
// repetition. Throws InputError.
SamplingPlan take_sampling_flags(std::vector<std::string>& arguments);

}  // namespace tunewright::bench
