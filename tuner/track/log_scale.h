#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace tunewright::track {

// A logarithm that also takes the zeros and negative values of counters.
class LogScale {
 public:
  explicit LogScale(std::span<const double> values) {
    for (const double value : values) {
      if (value != 0) unit_ = std::min(unit_, std::abs(value) / 1000);
    }
  }

  double to_log(double value) const { return std::asinh(std::clamp(value / unit_, -1e300, 1e300)); }
  double from_log(double value) const { return std::sinh(value) * unit_; }

 private:
  double unit_ = 1;
};

}  // namespace tunewright::track
