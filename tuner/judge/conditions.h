#pragma once

#include <algorithm>
#include <optional>
#include <tuple>

namespace tunewright::inline judge {

// What a time was measured under, where that can make it too long.
struct Conditions {
  static constexpr double kThrottledBelow = 0.75;

  // The lowest clock, over the device's nominal one. Only CUDA devices measure it.
  std::optional<double> clock_ratio;
  // The work waits for the device, so it was timed with the host's delay in launching it.
  bool gate_dropped = false;

  bool throttled() const { return clock_ratio && *clock_ratio < kThrottledBelow; }

  // Keeps the worse of each.
  void merge(const Conditions& other) {
    if (other.clock_ratio)
      clock_ratio = std::min(*other.clock_ratio, clock_ratio.value_or(*other.clock_ratio));
    gate_dropped |= other.gate_dropped;
  }

  friend auto fields(Conditions& x) { return std::tie(x.clock_ratio, x.gate_dropped); }
};

struct Sample {
  double seconds = 0;  // finite and positive
  Conditions conditions;
};

}  // namespace tunewright::inline judge
