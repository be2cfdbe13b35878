// What the commands that judge benchmark runs share.
#pragma once

#include "tuner/api/tracking.h"
#include "tuner/cli/subcommand.h"
#include "tuner/support/output_files.h"

namespace tunewright::inline cli {

inline void add_threshold_option(Options& options, double& percent) {
  options.add("--threshold", percent, "The least change that matters [5]")
      .within(0.01, 1000)
      .shown_as("PERCENT");
}

inline void add_metric_options(Options& options, HistorySource& source) {
  options
      .add("--metric", source.metric_texts,
           "A metric to judge, in place of real_time; may be repeated")
      .one_at_a_time()
      .shown_as("NAME[:lower|:higher][:PERCENT]");
  add_threshold_option(options, source.threshold_percent);
}

inline void add_history_options(Options& options, HistorySource& source) {
  options.add("--db", source.database, "The results database").required();
  add_metric_options(options, source);
}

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
