#include "tuner/track/check.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <future>
#include <ranges>
#include <thread>

#include "tuner/track/ranks.h"

namespace tunewright::track {
namespace {

constexpr std::int64_t kIdleSeconds = std::int64_t{7} * 24 * 3600;

// For each device, the run that should hold its benchmarks.
std::map<std::string, std::size_t> runs_to_judge(const History& history) {
  std::map<std::string, std::size_t> judged;
  std::map<std::string, std::size_t> last_seen;
  for (std::size_t run = 0; run < history.runs.size(); ++run) {
    const auto devices = std::views::keys(history.runs[run].devices);
    for (const std::string& device : devices) last_seen[device] = run;
    // A GPU that drops out of a machine leaves a run with only its companions.
    for (const auto& [device, seen] : last_seen) {
      const auto companions = std::views::keys(history.runs[seen].devices);
      if (std::ranges::includes(companions, devices)) {
        judged[device] = run;
      } else if (std::ranges::find_first_of(companions, devices) != companions.end()) {
        judged[device] = seen;  // another has taken its place
      }
    }
  }
  return judged;
}

// For each run, whether its program has run again: a later run holds one of its benchmarks.
std::vector<bool> repeated_runs(const History& history) {
  std::vector<bool> repeated(history.runs.size());
  for (const History::Benchmark& benchmark : history.benchmarks) {
    const std::size_t last = benchmark.runs.back();
    for (const auto& [metric, series] : benchmark.series) {
      for (const std::size_t run : series.runs) {
        if (run < last) repeated[run] = true;
      }
    }
  }
  return repeated;
}

std::optional<Absence> absence_of(const History::Benchmark& benchmark, const History& history,
                                  std::size_t run) {
  Absence absence{&benchmark, run};
  std::optional<std::size_t> last_whole;
  for (const auto& [metric, series] : benchmark.series) {
    if (metric == kMeanTime) continue;  // it comes and goes with the version of NVBench
    last_whole = std::min<std::size_t>(last_whole.value_or(run), series.runs.back());
    if (series.runs.back() < run && benchmark.series.at(kRealTime).runs.back() == run) {
      absence.message = "it has no " + metric;
    }
  }
  if (last_whole == run) return std::nullopt;
  if (!benchmark.gaps.empty() && benchmark.gaps.back().run == run) {
    const History::Gap& gap = benchmark.gaps.back();
    absence.failed = gap.failed;
    absence.message = gap.failed ? gap.message : "skipped: " + gap.message;
  } else if (!history.runs[run].devices.contains(benchmark.device)) {
    absence.message = "the run did not have this device";
  }
  if (!last_whole && !absence.failed) return std::nullopt;  // it has never run here
  const bool accepted = std::ranges::any_of(benchmark.acceptances, [&](const auto& acceptance) {
    return !acceptance.metric && acceptance.run > last_whole;
  });
  return accepted ? std::nullopt : std::optional(absence);
}

void judge(JudgedSeries& judged, double needed_evidence) {
  const auto& [runs, values] = *judged.series;
  judged.changes =
      detect_changes(values, std::min(kDefaultLeastPercent, judged.metric.threshold_percent));
  if (!judged.current && !judged.left_idle) return;
  std::optional<AcceptedLevel> accepted;
  for (const History::Acceptance& acceptance : judged.benchmark->acceptances) {
    if (acceptance.metric != judged.metric.name) continue;
    const std::size_t index = std::ranges::lower_bound(runs, acceptance.run) - runs.begin();
    accepted = {index, acceptance.level};
  }
  judged.findings = find_news(values, judged.changes, judged.metric, accepted, needed_evidence);
  if (judged.left_idle) {
    std::erase_if(judged.findings, [](const Finding& finding) {
      return finding.status != Finding::Status::regression;
    });
  }
}

void judge_on_all_cores(std::vector<JudgedSeries>& series) {
  // The more series there are, the more often chance makes one look changed.
  const double needed_evidence =
      1 + std::log(std::ranges::count(series, true, &JudgedSeries::current) + 1);
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> workers(std::max(1U, std::thread::hardware_concurrency()));
  for (std::future<void>& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      for (std::size_t i = next++; i < series.size(); i = next++) judge(series[i], needed_evidence);
    });
  }
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace

std::size_t Check::count(Finding::Status status) const {
  std::size_t total = 0;
  for (const JudgedSeries& judged : series) {
    total += std::ranges::count(judged.findings, status, &Finding::status);
  }
  return total;
}

std::size_t Check::count_young() const {
  return std::ranges::count_if(series, [](const JudgedSeries& judged) {
    return judged.current && judged.series->values.size() < kLastingRuns + kShortestLevel;
  });
}

Check check_history(const History& history, const std::vector<Metric>& metrics) {
  const auto judged_runs = runs_to_judge(history);
  const std::vector<bool> repeated = repeated_runs(history);
  const auto seconds = [&](std::size_t run) { return history.runs[run].seconds; };
  const auto is_idle = [&](const std::string& device) {
    return history.runs.back().seconds - seconds(judged_runs.at(device)) > kIdleSeconds;
  };
  Check check;
  for (const auto& [device, run] : judged_runs) {
    if (is_idle(device)) check.idle_devices.push_back(device);
  }
  for (const History::Benchmark& benchmark : history.benchmarks) {
    const std::size_t newest = judged_runs.at(benchmark.device), own = benchmark.runs.back();
    const std::size_t run =
        !repeated[own] && seconds(newest) - seconds(own) < kNightSeconds ? own : newest;
    const bool idle = is_idle(benchmark.device);
    for (const Metric& metric : metrics) {
      const auto found = benchmark.series.find(metric.name);
      if (found == benchmark.series.end()) continue;
      const bool in_run = found->second.runs.back() == run;
      check.series.push_back({&benchmark, &found->second, metric, in_run && !idle, in_run && idle});
    }
    if (idle) continue;
    if (const auto absence = absence_of(benchmark, history, run))
      check.absences.push_back(*absence);
  }
  judge_on_all_cores(check.series);
  return check;
}

}  // namespace tunewright::track
