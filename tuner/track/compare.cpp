#include "tuner/track/compare.h"

#include <algorithm>
#include <cmath>

namespace tunewright::track {
namespace {

using Status = BenchmarkResult::Status;

// NVBench runs each benchmark on every card, and puts the card's index into its name. Here the
// model stands in its place where the runs have several. Cards of one model give their mean.
void name_by_device_model(BenchmarkRun& run, bool several_models) {
  std::vector<BenchmarkResult> merged;
  std::map<std::string, std::pair<std::size_t, int>> place_and_count;
  for (BenchmarkResult& result : run.results) {
    result.name =
        without_device_index(result.name) + (several_models ? " on " + result.device : "");
    auto& [place, count] = place_and_count.try_emplace(result.name, merged.size(), 0).first->second;
    if (++count == 1) {
      merged.push_back(std::move(result));
    } else if (merged[place].status == Status::measured && result.status == Status::measured) {
      for (auto& [metric, value] : merged[place].metrics) {
        if (result.metrics.contains(metric))
          value = std::lerp(value, result.metrics.at(metric), 1.0 / count);
      }
    } else if (result.status == Status::failed || merged[place].status == Status::skipped) {
      merged[place] = std::move(result);
    }
  }
  run.results = std::move(merged);
}

void scale_times(BenchmarkResult& result, double factor) {
  const auto scale = [&](double& time) { time = std::max(time * factor, kLeastNanoseconds); };
  scale(result.metrics.at(kRealTime));
  std::ranges::for_each(result.times_ns, scale);
}

// Makes the two times mean the same, whichever versions of a library wrote them.
ResultPair comparable(ResultPair pair, const RunSource& old_source, const RunSource& new_source) {
  if (pair.before.metrics.contains(kMeanTime) != pair.after.metrics.contains(kMeanTime)) {
    BenchmarkResult& newer = pair.before.metrics.contains(kMeanTime) ? pair.before : pair.after;
    newer.metrics[kRealTime] = newer.metrics.at(kMeanTime);
    newer.relative_deviation = newer.relative_deviation_of_mean;
  }
  scale_times(pair.before, conversion_factor(old_source, new_source, pair.after.name, kRealTime));
  scale_times(pair.after, 1);
  return pair;
}

}  // namespace

RunComparison compare_runs(BenchmarkRun before, BenchmarkRun after, double threshold_percent) {
  const bool several_models = std::max(before.devices.size(), after.devices.size()) > 1;
  for (BenchmarkRun* run : {&before, &after}) {
    if (run->source.is_nvbench) name_by_device_model(*run, several_models);
  }
  std::map<std::string, const BenchmarkResult*> unmatched;
  for (const BenchmarkResult& result : before.results) {
    if (result.status == Status::measured) unmatched[result.name] = &result;
  }
  RunComparison comparison;
  std::vector<ResultPair> pairs;
  for (const BenchmarkResult& result : after.results) {
    const auto old = unmatched.extract(result.name);
    if (result.status == Status::failed) {
      comparison.failed.push_back({result.name, result.message});
    } else if (result.status == Status::skipped && old) {
      comparison.missing.push_back({result.name, "skipped: " + result.message});
    } else if (result.status == Status::skipped) {
      comparison.skipped.push_back({result.name, result.message});
    } else if (old) {
      pairs.push_back(comparable({*old.mapped(), result}, before.source, after.source));
    } else {
      comparison.added.push_back({result.name});
    }
  }
  for (const auto& entry : unmatched) comparison.missing.push_back({entry.first});
  comparison.benchmarks = compare_suite(pairs, threshold_percent);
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
