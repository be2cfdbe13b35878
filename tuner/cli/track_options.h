// What the commands that judge benchmark runs share.
#pragma once

#include <optional>

#include "tuner/cli/subcommand.h"
#include "tuner/report/summaries.h"
#include "tuner/support/errors.h"
#include "tuner/support/files.h"
#include "tuner/support/output_files.h"

namespace tunewright::inline cli {

inline void add_threshold_option(Options& options, double& percent) {
  options.add("--threshold", percent, "The least change that matters [5]")
      .within(0.01, 1000)
      .shown_as("PERCENT");
}

struct HistoryOptions {
  fs::path database;
  std::vector<std::string> metric_texts;
  double threshold_percent = track::kDefaultThresholdPercent;

  void declare(Options& options) {
    options.add("--db", database, "The results database").required();
    options
        .add("--metric", metric_texts, "A metric to judge, in place of real_time; may be repeated")
        .one_at_a_time()
        .shown_as("NAME[:lower|:higher][:PERCENT]");
    add_threshold_option(options, threshold_percent);
  }

  std::vector<track::Metric> metrics() const {
    return track::parse_metrics(metric_texts, threshold_percent);
  }

  History read() const {
    std::vector<std::string> names;
    for (const track::Metric& metric : metrics()) names.push_back(metric.name);
    return read_history(database, names);
  }

  History read_some() const {
    History history = read();
    if (!history.runs.empty()) return history;
    throw InputError(database.string() + " holds no benchmark runs; `track add` adds one");
  }
};

struct SummaryOptions {
  std::optional<fs::path> markdown;
  std::optional<fs::path> csv;

  void declare(Options& options) {
    options.add("--markdown", markdown, "Also write the results to this file, as Markdown");
    options.add("--csv", csv, "Also write the results to this file, as CSV");
  }

  void print(Console& console, const Summary& summary, const std::vector<fs::path>& inputs) const {
    if (markdown) write_output(*markdown, summary.document.markdown(), inputs);
    if (csv) write_output(*csv, summary.csv, inputs);
    console.print(summary.json, summary.document.text());
  }
};

}  // namespace tunewright::inline cli
