#include "tuner/device/timer.h"

#include <algorithm>
#include <vector>

#include "tuner/support/clock.h"

namespace tunewright::inline device {

void Timer::spin(double seconds) {
  for (const double end = now_seconds() + seconds; now_seconds() < end;) {
  }
}

// The spins last up to 2.4 us, and the shortest differ by a few nanoseconds. A clock that gives all
// of them one time is taken to tick no finer than the longest.
double Timer::tick_seconds() {
  constexpr int kSpins = 32;
  constexpr double kShortestSpin = 2.5e-9, kRounding = 1.5e-9;
  std::vector<double> readings;
  for (int i = 0; i < kSpins; ++i) {
    start(false, 0);
    spin(kShortestSpin * i * i);
    readings.push_back(stop().seconds);
  }
  std::ranges::sort(readings);
  double tick = kShortestSpin * kSpins * kSpins;
  for (std::size_t i = 1; i < readings.size(); ++i) {
    if (const double step = readings[i] - readings[i - 1]; step > kRounding)
      tick = std::min(tick, step);
  }
  return tick;
}

}  // namespace tunewright::inline device
