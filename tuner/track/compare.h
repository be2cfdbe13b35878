// Two runs of a benchmark program, side by side.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "tuner/store/benchmark_run.h"

namespace tunewright::track {

enum class Verdict { slower, faster, unclear, same };

inline constexpr std::array<std::string_view, 4> kVerdictNames{"slower", "faster", "unclear",
                                                               "same"};

struct Comparison {
  std::string name;
  double old_ns = 0;
  double new_ns = 0;
  double percent = 0;
  double low_percent = 0;  // the interval of `percent`, at 99%
  double high_percent = 0;
  bool noise_assumed = false;  // the runs have too few repetitions to show it
  bool below_clock = false;    // neither time is one that a clock can measure
  Verdict verdict = Verdict::unclear;
};

struct Uncompared {
  std::string name;
  std::string message;
};

struct RunComparison {
  std::vector<Comparison> benchmarks;
  std::vector<Uncompared> missing;  // measured in the old run, and absent or skipped in the new
  std::vector<Uncompared> failed;   // in the new run
  std::vector<Uncompared> added;    // measured in the new run only
  std::vector<Uncompared> skipped;  // measured in neither
  bool missing_allowed = false;

  std::size_t count(Verdict verdict) const;
  bool passed() const;
};

// One benchmark, measured in both runs.
struct ResultPair {
  BenchmarkResult before;
  BenchmarkResult after;
};

// A verdict for each pair. They are weighed together, so that an unchanged suite of any size has a
// slower benchmark at most one time in twenty.
std::vector<Comparison> compare_suite(const std::vector<ResultPair>& pairs,
                                      double threshold_percent);

RunComparison compare_runs(BenchmarkRun before, BenchmarkRun after, double threshold_percent);

}  // namespace tunewright::track
