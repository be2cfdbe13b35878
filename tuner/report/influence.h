#pragma once

#include <cstddef>
#include <span>

namespace tunewright::inline report {

// How much a parameter matters, by the trials that were made.
struct Influence {
  double share = 0;       // of the variance of log time that its value explains, beyond chance
  double worst_cost = 1;  // the best time with its worst value, over the best time of all
};

// Trial i had the parameter's value number `choices[i]`. The times must be positive.
Influence influence_of(std::span<const std::size_t> choices, std::span<const double> times);

}  // namespace tunewright::inline report
