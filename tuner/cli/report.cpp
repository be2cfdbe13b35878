#include <fmt/format.h>

#include "tuner/cli/track_options.h"

namespace tunewright::inline cli {
namespace {

struct ReportCommand {
  std::vector<fs::path> databases;
  HistorySource source;
  fs::path output = "report.html";
  std::string title = ReportOptions().title;

  void declare(Options& options) {
    options.add("--db", databases, "Results databases").required();
    add_metric_options(options, source);
    options.add("-o,--output", output, "The file to write [report.html]");
    options.add("--title", title, "The page's heading");
    options.example("tunewright report --db results.db -o report.html",
                    "One page, which needs no server");
  }

  ExitStatus run(Console& console) const {
    HistorySource first = source;
    first.database = databases[0];
    const auto [series, runs, kernels] = write_report(
        first, output, console.context(), {title, {databases.begin() + 1, databases.end()}});
    Json::Value json;
    json["output"] = output.string();
    json["series"] = series;
    json["runs"] = runs;
    json["kernels"] = kernels;
    console.print(json, fmt::format("Wrote {}. Series: {}. Runs: {}. Tuned kernels: {}.\n",
                                    output.string(), series, runs, kernels));
    return ExitStatus::success;
  }
};

const Subcommand<ReportCommand> kReport(
    "report", "Write the history and the tuning results as one HTML file");

}  // namespace
}  // namespace tunewright::inline cli
