// Weighing one step, in values on a log scale.
#pragma once

#include <cstddef>
#include <span>

namespace tunewright::track {

// What is believed before looking.
inline constexpr double kStepsPerRun = 0.01;

struct Step {
  std::size_t index = 0;  // the first value at the new level
  std::size_t earliest = 0;
  std::size_t latest = 0;
  double shift = 0;
  double evidence = 0;  // the log of the odds that it is no noise
  // A fitted model also takes a change in the noise for a step, which a rank sum seldom does.
  bool ranks_agree = false;
};

// The one step that `values` most probably hold, searched for from `guess`. `tempering` is the
// redundancy of the values.
Step weigh_step(std::span<const double> values, std::size_t guess, double tempering);

}  // namespace tunewright::track
