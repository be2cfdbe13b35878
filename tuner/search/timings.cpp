#include "tuner/search/timings.h"

#include <algorithm>
#include <cmath>

namespace tunewright::inline search {
namespace {

// Tukey's lambda distribution, which with this exponent is all but normal. The scale is left open.
double normal_quantile(double share) {
  constexpr double kLambda = 0.14;
  return std::pow(share, kLambda) - std::pow(1 - share, kLambda);
}

}  // namespace

std::vector<float> rank_scores(std::span<const std::optional<double>> times) {
  std::vector<double> sorted;
  for (const std::optional<double>& time : times) {
    if (time) sorted.push_back(*time);
  }
  std::ranges::sort(sorted);
  const auto places = static_cast<double>(std::min(sorted.size() + 1, times.size()));
  const auto count = static_cast<double>(times.size());
  std::vector<double> quantiles;
  double mean = 0, variance = 0;
  for (const std::optional<double>& time : times) {
    const auto place = time ? std::ranges::lower_bound(sorted, *time) : sorted.end();
    const auto rank = static_cast<double>(place - sorted.begin());
    quantiles.push_back(-normal_quantile((rank + 0.5) / places));
    mean += quantiles.back() / count;
  }
  for (const double quantile : quantiles) variance += (quantile - mean) * (quantile - mean) / count;

  constexpr double kLeastDeviation = 1e-6;  // for times that are all equal
  const double deviation = std::max(std::sqrt(variance), kLeastDeviation);
  std::vector<float> scores;
  scores.reserve(times.size());
  for (const double quantile : quantiles) {
    scores.push_back(static_cast<float>((quantile - mean) / deviation));
  }
  return scores;
}

}  // namespace tunewright::inline search
