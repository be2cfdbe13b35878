#include "tuner/track/compare.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

namespace tunewright::track {
namespace {

constexpr double kAssumedDeviation = 0.05;
// Samples taken back to back share their machine's state, so more of them prove no more.
constexpr std::size_t kMostIndependentSamples = 10;
// Equal repetitions show only that the clock is coarse.
constexpr double kLeastDeviation = 0.001;
// A median is about this much less certain than a trimmed mean.
constexpr double kMedianError = 1.15;

// Of a run's time, on a log scale.
struct Uncertainty {
  double variance = 0;
  double freedom = 0;
  double count = 0;
};

// Yuen's estimate, in which the outer fifths count only as far as their neighbours.
std::optional<Uncertainty> uncertainty_of(const BenchmarkResult& result) {
  if (result.times_ns.size() < 2) {
    if (result.summarised_count < 2) return std::nullopt;
    const auto count =
        static_cast<double>(std::min(result.summarised_count, kMostIndependentSamples));
    const double deviation = std::max(result.relative_deviation, kLeastDeviation);
    return Uncertainty{deviation * deviation / count, count - 1, count};
  }
  std::vector<double> logs = result.times_ns;
  for (double& value : logs) value = std::log(std::max(value, 1e-9));
  std::ranges::sort(logs);
  const std::size_t cut = logs.size() / 5;
  const double low = logs[cut], high = logs[logs.size() - 1 - cut];
  for (double& value : logs) value = std::clamp(value, low, high);
  const auto count = static_cast<double>(logs.size());
  const double mean = std::accumulate(logs.begin(), logs.end(), 0.0) / count;
  double squares = 0;
  for (const double value : logs) squares += (value - mean) * (value - mean);
  const auto kept = static_cast<double>(logs.size() - 2 * cut);
  return Uncertainty{std::max(squares / (kept - 1), kLeastDeviation * kLeastDeviation) / kept,
                     kept - 1, count};
}

// Student's t for 99% on both sides. Its logarithm is nearly linear in 1 / freedom.
double student_99(double freedom) {
  constexpr std::array<std::pair<double, double>, 7> kTable{
      {{1, 63.657}, {2, 9.925}, {3, 5.841}, {4, 4.604}, {6, 3.707}, {12, 3.055}, {1e9, 2.576}}};
  std::size_t i = 1;
  while (i + 1 < kTable.size() && kTable[i].first < freedom) ++i;
  const auto [fewer, wider] = kTable[i - 1];
  const auto [more, narrower] = kTable[i];
  return wider * std::pow(narrower / wider, (1 / fewer - 1 / freedom) / (1 / fewer - 1 / more));
}

// A pair of repetitions alone says next to nothing of the noise.
bool must_assume_noise(std::optional<Uncertainty> a, std::optional<Uncertainty> b) {
  return (a ? a->freedom : 0) + (b ? b->freedom : 0) < 2;
}

// Half the interval of the log of the ratio.
double margin_of(std::optional<Uncertainty> a, std::optional<Uncertainty> b) {
  if (!a && !b) return student_99(1e9) * std::sqrt(2) * kAssumedDeviation;
  if (!a || !b) {
    const Uncertainty& known = a ? *a : *b;
    const double error = std::sqrt(known.variance * (1 + known.count));
    if (!must_assume_noise(a, b)) return student_99(known.freedom) * error;
    // The pair can only tell that there is more noise than is assumed.
    return student_99(1e9) * std::max(error, std::sqrt(1 + 1 / known.count) * kAssumedDeviation);
  }
  const double variance = a->variance + b->variance;
  const double freedom =
      variance * variance /
      (a->variance * a->variance / a->freedom + b->variance * b->variance / b->freedom);
  // Welch would leave two pairs as little as one degree of freedom, and no verdict.
  return kMedianError * student_99(std::max(freedom, 2.0)) * std::sqrt(variance);
}

}  // namespace

Comparison compare_results(const BenchmarkResult& before, const BenchmarkResult& after,
                           double threshold_percent) {
  const auto old_noise = uncertainty_of(before), new_noise = uncertainty_of(after);
  const double margin = margin_of(old_noise, new_noise);
  Comparison result{after.name, before.metrics.at(kRealTime), after.metrics.at(kRealTime)};
  const double ratio = result.new_ns / result.old_ns;
  result.percent = 100 * (ratio - 1);
  result.low_percent = 100 * (ratio * std::exp(-margin) - 1);
  result.high_percent = 100 * (ratio * std::exp(margin) - 1);
  result.noise_assumed = must_assume_noise(old_noise, new_noise);
  if (result.low_percent > 0 && result.percent >= threshold_percent) {
    result.verdict = Verdict::slower;
  } else if (result.high_percent < 0 && result.percent <= -threshold_percent) {
    result.verdict = Verdict::faster;
  } else if (result.low_percent > -threshold_percent && result.high_percent < threshold_percent) {
    result.verdict = Verdict::same;
  }
  return result;
}

RunComparison compare_runs(const BenchmarkRun& before, const BenchmarkRun& after,
                           double threshold_percent) {
  using enum BenchmarkResult::Status;
  std::map<std::string, const BenchmarkResult*> unmatched;
  for (const BenchmarkResult& result : before.results) {
    if (result.status == measured) unmatched[result.name] = &result;
  }
  RunComparison comparison;
  for (const BenchmarkResult& result : after.results) {
    const auto old = unmatched.extract(result.name);
    if (result.status == failed) {
      comparison.failed.push_back({result.name, result.message});
    } else if (result.status == skipped && old) {
      comparison.missing.push_back({result.name, "skipped: " + result.message});
    } else if (result.status == skipped) {
      comparison.skipped.push_back({result.name, result.message});
    } else if (old) {
      comparison.benchmarks.push_back(compare_results(*old.mapped(), result, threshold_percent));
    } else {
      comparison.added.push_back({result.name});
    }
  }
  for (const auto& entry : unmatched) comparison.missing.push_back({entry.first});
  return comparison;
}

std::size_t RunComparison::count(Verdict verdict) const {
  return std::ranges::count(benchmarks, verdict, &Comparison::verdict);
}

bool RunComparison::passed() const {
  return !benchmarks.empty() && (missing.empty() || missing_allowed) && failed.empty() &&
         count(Verdict::slower) == 0;
}

}  // namespace tunewright::track
