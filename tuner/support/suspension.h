#pragma once

#include <utility>

#include "tuner/support/clock.h"

namespace tunewright::inline support {

// For a loop that polls towards a deadline. A batch system may suspend a job, and that is no hang.
class Suspensions {
 public:
  // Their sum so far: the gaps between calls that are far longer than any poll.
  double seconds() {
    constexpr double kLongestPollSeconds = 1;
    const double now = now_seconds(), gap = now - std::exchange(polled_, now);
    if (gap > kLongestPollSeconds) seconds_ += gap;
    return seconds_;
  }

 private:
  double polled_ = now_seconds();
  double seconds_ = 0;
};

}  // namespace tunewright::inline support
