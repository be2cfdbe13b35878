#include "tuner/judge/sampling_limit.h"

#include <vector>

#include "tuner/judge/statistics.h"

namespace tunewright::inline judge {

Measurement measure(const std::function<Sample()>& take_sample, SamplingLimit limit,
                    const std::function<double()>& wall_clock) {
  std::vector<double> seconds;
  std::size_t throttled = 0;
  const double deadline = wall_clock() + limit.wall_seconds;
  while (seconds.size() < limit.samples || wall_clock() < deadline) {
    const Sample sample = take_sample();
    seconds.push_back(sample.seconds);
    throttled += sample.conditions.throttled() ? 1 : 0;
  }
  return {seconds.empty() ? 0 : median(seconds), seconds.size(), throttled};
}

}  // namespace tunewright::inline judge
