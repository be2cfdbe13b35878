// The commands that read the history: `report` and `nightly`. They throw InputError.
#pragma once

#include "tuner/api/bench_suite.h"
#include "tuner/report/summaries.h"
#include "tuner/track/add_runs.h"

namespace tunewright::inline api {

// A results database, and what to judge in it.
struct HistorySource {
  fs::path database;
  std::vector<std::string> metric_texts;
  double threshold_percent = track::kDefaultThresholdPercent;

  std::vector<track::Metric> metrics() const {
    return track::parse_metrics(metric_texts, threshold_percent);
  }
  History read() const;
  History read_some() const;  // throws if it has no runs
};

struct WrittenReport {
  std::size_t series, runs, kernels;
};

struct ReportOptions {
  std::string title = "Performance report";
  std::vector<fs::path> more_databases;
  std::vector<Document::Section> warnings;  // shown under the history's verdict
};

WrittenReport write_report(const HistorySource& source, const fs::path& output,
                           const Context& context, const ReportOptions& options);

struct NightlyRequest {
  BenchOptions bench;
  std::vector<std::string> flags;  // Google Benchmark's
  HistorySource history;
  track::AddRequest label;  // the run's commit, date and machine
  fs::path folder = "nightly";
  std::size_t repetitions = 5;
  std::string filter = ".";
  std::optional<fs::path> program;  // in place of the tool's own `bench`
};

struct NightlyResult {
  Summary summary;
  bool passed;
};

// Also where it throws, it leaves a summary.md in the folder.
NightlyResult run_nightly(const NightlyRequest& request, const Context& context);

}  // namespace tunewright::inline api
