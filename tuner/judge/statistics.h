#pragma once

#include <cstddef>
#include <span>

namespace tunewright::inline judge {

// All need at least one value.
double median(std::span<const double> values);
double geometric_mean(std::span<const double> values);

// The standard error of the median over the median, from the median absolute deviation.
double relative_error(std::span<const double> values);

// The chance of `wins` heads or more in `rounds` tosses of a fair coin.
double sign_test(std::size_t wins, std::size_t rounds);

}  // namespace tunewright::inline judge
