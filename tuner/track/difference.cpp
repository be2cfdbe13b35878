#include "tuner/track/difference.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <optional>

#include "tuner/judge/statistics.h"
#include "tuner/track/noise.h"

namespace tunewright::track {
namespace {

constexpr double kAssumedDeviation = 0.05;
// Noise that is assumed, or read from other benchmarks, has tails as heavy as Student's t with
// this.
constexpr double kBorrowedFreedom = 8;
// Samples taken back to back share their machine's state, so more of them prove no more.
constexpr std::size_t kMostIndependentSamples = 10;
// Equal repetitions show only that the clock is coarse.
constexpr double kLeastDeviation = 0.001;
// A median is about this much less certain than a trimmed mean.
constexpr double kMedianError = 1.15;
// Fewer benchmarks say too little of one another.
constexpr std::size_t kLeastSuite = 10;
// Shifts that scatter more than this are changes, and not the noise between runs.
constexpr double kMostRunDeviation = 0.08;
constexpr double kRunFreedom = 5;  // of that noise, whose tails are heavier still

// Of one run's time.
struct Uncertainty {
  Variance variance;
  double count = 0;
};

// Yuen's estimate, in which the outer fifths count only as far as their neighbours.
Uncertainty of_repetitions(std::span<const double> sorted) {
  const std::size_t cut = sorted.size() / 5;
  const auto clamped = [&](double value) {
    return std::clamp(value, sorted[cut], sorted[sorted.size() - 1 - cut]);
  };
  const auto count = static_cast<double>(sorted.size()),
             kept = static_cast<double>(sorted.size() - 2 * cut);
  double mean = 0, squares = 0;
  for (const double value : sorted) mean += clamped(value) / count;
  for (const double value : sorted) squares += std::pow(clamped(value) - mean, 2);
  return {{std::max(squares / (kept - 1), kLeastDeviation * kLeastDeviation) / kept, kept - 1},
          count};
}

std::optional<Uncertainty> uncertainty_of(const BenchmarkResult& result) {
  if (result.times_ns.size() >= 2) return of_repetitions(sorted_logs(result));
  if (result.summarised_count < 2) return std::nullopt;
  const auto count =
      static_cast<double>(std::min(result.summarised_count, kMostIndependentSamples));
  const double deviation = std::max(result.relative_deviation, kLeastDeviation);
  return Uncertainty{{std::log1p(deviation * deviation) / count, count - 1}, count};
}

// With the degrees of freedom by Welch and Satterthwaite.
Variance operator+(Variance a, Variance b) {
  const double sum = a.value + b.value;
  return {sum, sum * sum / (a.value * a.value / a.freedom + b.value * b.value / b.freedom)};
}

Variance of_both(const Uncertainty& a, const Uncertainty& b) {
  const Variance sum = a.variance + b.variance;
  // Welch would leave two pairs as little as one degree of freedom, and no verdict.
  return {kMedianError * kMedianError * sum.value, std::max(sum.freedom, 2.0)};
}

// The mean and the variance of the log of an estimated variance, beside those of the true one.
double log_bias(double freedom) { return -1 / freedom - 1 / (3 * freedom * freedom); }
double log_variance(double freedom) {
  return 2 / freedom + 2 / (freedom * freedom) + 4 / (3 * std::pow(freedom, 3));
}

// What is believed of a variance before its repetitions are seen, as in Smyth's moderated t-test.
Variance prior_variance(const std::vector<Difference>& differences) {
  std::vector<double> logs;
  double expected = 0;
  for (const auto& [shift, variance, assumed] : differences) {
    if (assumed) continue;
    logs.push_back(std::log(variance.value) - log_bias(variance.freedom));
    expected += log_variance(variance.freedom);
  }
  if (logs.size() < kLeastSuite) return {};
  const auto count = static_cast<double>(logs.size());
  const double mean = std::reduce(logs.begin(), logs.end()) / count;
  double excess = -expected / count;
  for (const double log : logs) excess += (log - mean) * (log - mean) / (count - 1);
  double freedom = std::min(kBorrowedFreedom, count / 4);
  while (freedom > 0.3 && log_variance(freedom) < excess) freedom *= 0.9;
  return {std::exp(mean + log_bias(std::max(freedom, 1.0))), freedom};
}

// The variance between runs that the repetitions do not show.
double variance_between_runs(const std::vector<Difference>& differences) {
  if (differences.size() < kLeastSuite) return 0;
  std::vector<double> shifts, sizes, variances;
  for (const Difference& difference : differences) {
    shifts.push_back(difference.shift);
    sizes.push_back(std::abs(difference.shift));
    variances.push_back(difference.variance.value);
  }
  // The first estimate holds if all have changed alike, and the second if a third have not changed.
  std::ranges::sort(sizes);
  constexpr double kThirdOfNormal = 0.431;
  const double deviation =
      std::min(robust_deviation(shifts), 1.25 * sizes[sizes.size() / 3] / kThirdOfNormal);
  return std::clamp(deviation * deviation - median(variances), 0.0,
                    kMostRunDeviation * kMostRunDeviation);
}

// With t = sqrt(freedom) / tan(angle), the density of the angle is sin^(freedom - 1).
double student_area(double angle, double freedom) {
  constexpr int kSteps = 200;
  double sum = 0;
  for (int i = 0; i < kSteps; ++i)
    sum += std::pow(std::sin(angle * (i + 0.5) / kSteps), freedom - 1);
  return sum * angle / kSteps;
}

}  // namespace

double Difference::t() const { return shift / std::sqrt(variance.value); }

std::vector<double> sorted_logs(const BenchmarkResult& result) {
  std::vector<double> logs = result.times_ns;
  for (double& value : logs) value = std::log(value);
  std::ranges::sort(logs);
  return logs;
}

Difference difference_of(std::span<const double> before, std::span<const double> after) {
  return {median(after) - median(before), of_both(of_repetitions(before), of_repetitions(after))};
}

Difference difference_of(const ResultPair& pair) {
  const double shift =
      std::log(pair.after.metrics.at(kRealTime) / pair.before.metrics.at(kRealTime));
  const auto a = uncertainty_of(pair.before), b = uncertainty_of(pair.after);
  constexpr double kAssumedVariance = kAssumedDeviation * kAssumedDeviation;
  if (a && b) return {shift, of_both(*a, *b)};
  if (!a && !b) return {shift, {2 * kAssumedVariance, kBorrowedFreedom}, true};
  const auto& [variance, count] = a ? *a : *b;
  const double own = variance.value * (1 + count);
  if (variance.freedom >= 2) return {shift, {own, variance.freedom}};
  // A pair of repetitions can only tell that there is more noise than is assumed.
  return {shift, {std::max(own, (1 + 1 / count) * kAssumedVariance), kBorrowedFreedom}, true};
}

std::vector<Variance> variances_within_suite(const std::vector<Difference>& differences) {
  const Variance prior = prior_variance(differences);
  const Variance between{variance_between_runs(differences),
                         std::min(kRunFreedom, static_cast<double>(differences.size()) / 3)};
  std::vector<Variance> variances;
  variances.reserve(differences.size());
  for (auto [shift, own, assumed] : differences) {
    if (!assumed) {
      const double freedom = own.freedom + prior.freedom;
      own = {(own.freedom * own.value + prior.freedom * prior.value) / freedom, freedom};
    }
    const Variance sum = own + between;
    variances.push_back({sum.value, std::min(sum.freedom, std::max(own.freedom, kRunFreedom))});
  }
  return variances;
}

double student_quantile(double chance, double freedom) {
  const double wanted = 2 * chance * student_area(std::numbers::pi / 2, freedom);
  double low = 0, high = std::numbers::pi / 2;
  for (int round = 0; round < 24; ++round) {
    const double middle = (low + high) / 2;
    (student_area(middle, freedom) < wanted ? low : high) = middle;
  }
  return std::sqrt(freedom) / std::tan(high);
}

}  // namespace tunewright::track
