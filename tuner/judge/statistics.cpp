#include "tuner/judge/statistics.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace tunewright::inline judge {

double median(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

double geometric_mean(std::span<const double> values) {
  if (values.size() == 1) return values[0];
  double sum = 0;
  for (const double value : values) sum += std::log(value);
  return std::exp(sum / static_cast<double>(values.size()));
}

double relative_error(std::span<const double> values) {
  // For normal noise: 1.4826 turns the deviation into sigma, and a median is 1.2533 times as
  // uncertain as a mean.
  constexpr double kScale = 1.4826 * 1.2533;
  const double centre = median(values);
  std::vector<double> deviations;
  for (const double value : values) deviations.push_back(std::abs(value - centre));
  return kScale * median(deviations) / std::sqrt(static_cast<double>(values.size())) / centre;
}

double sign_test(std::size_t wins, std::size_t rounds) {
  double term = std::pow(0.5, static_cast<double>(rounds)), chance = 0;
  for (std::size_t losses = 0; losses + wins <= rounds; ++losses) {
    chance += term;
    term *= static_cast<double>(rounds - losses) / static_cast<double>(losses + 1);
  }
  return chance;
}

}  // namespace tunewright::inline judge
