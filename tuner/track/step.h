// Finding and weighing single steps, in values on a log scale.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace tunewright::track {

// Anything shorter is a spike.
inline constexpr std::size_t kShortestLevel = 3;

struct Step {
  std::size_t index = 0;  // the first value at the new level
  std::size_t earliest = 0;
  std::size_t latest = 0;
  double shift = 0;
  double evidence = 0;  // the log of the odds that it is no noise
  // A fitted model also takes a change in the noise for a step, which a rank sum seldom does.
  bool ranks_agree = false;
};

// Places that deserve a closer look, in order and at least kShortestLevel apart.
std::vector<std::size_t> propose_steps(std::span<const double> values);

// The one step that `values` most probably hold, searched for from `guess`. `tempering` is
// the redundancy of the values.
Step weigh_step(std::span<const double> values, std::size_t guess, double tempering);

// How many values carry as much information as one independent one, by what is left after some
// steps are taken out. At least 1.
double redundancy(std::span<const double> residuals, std::size_t steps);

}  // namespace tunewright::track
