// Sampling for a benchmark: as long, or as often, as was asked for.
#pragma once

#include <cstddef>
#include <functional>

#include "tuner/judge/conditions.h"

namespace tunewright::inline judge {

// Sampling ends when both are reached.
struct SamplingLimit {
  double wall_seconds = 0;
  std::size_t samples = 0;
};

struct SamplingPlan {
  SamplingLimit warm_up;
  SamplingLimit timed{0.5, 1};
};

struct Measurement {
  double seconds = 0;  // the median
  std::size_t samples = 0;
  std::size_t throttled = 0;
};

Measurement measure(const std::function<Sample()>& take_sample, SamplingLimit limit,
                    const std::function<double()>& wall_clock);

}  // namespace tunewright::inline judge
