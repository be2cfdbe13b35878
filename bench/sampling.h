// How long an entry is sampled. Google Benchmark would repeat it until the samples themselves add
// up to the time asked for, though flushing the cache for one can take a hundred times as long.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tuner/timing/sampler.h"

namespace tunewright::bench {

// Sampling ends when both are reached.
struct SamplingLimit {
  double wall_seconds = 0;
  std::size_t samples = 0;
};

struct SamplingPlan {
  SamplingLimit warm_up;
  SamplingLimit timed{0.5, 1};
};

// Reads --benchmark_min_time and --benchmark_min_warmup_time, from `arguments` or else the
// environment. Replaces them with values at which Google Benchmark calls an entry once for each
// repetition. Throws InputError.
SamplingPlan take_sampling_flags(std::vector<std::string>& arguments);

struct Measurement {
  double seconds = 0;  // the median
  std::size_t samples = 0;
  std::size_t throttled = 0;
};

Measurement measure(const std::function<Sample()>& take_sample, SamplingLimit limit,
                    const std::function<double()>& wall_clock);

}  // namespace tunewright::bench
