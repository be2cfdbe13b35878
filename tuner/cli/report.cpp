#include <fmt/core.h>

#include "tuner/cli/track_options.h"
#include "tuner/report/page.h"

namespace tunewright::inline cli {
namespace {

struct ReportCommand {
  HistoryOptions source;
  fs::path output = "report.html";
  std::string title = "Performance report";

  void declare(Options& options) {
    source.declare(options);
    options.add("-o,--output", output, "The file to write [report.html]");
    options.add("--title", title, "The page's heading");
    options.example("tunewright report --db results.db -o report.html",
                    "One page, which needs no server");
  }

  ExitStatus run(Console& console) const {
    const History history = source.read();
    const track::Check check = track::check_history(history, source.metrics());
    Database database(source.database, Database::Mode::existing);
    Json::Value data;
    data["title"] = title;
    data["tracking"] = tracking_page_data(history, check);
    data["tuning"] = tuning_page_data(database.all_trials(), database.all_decisions());
    if (data["tracking"].isNull() && data["tuning"].isNull()) {
      throw InputError(source.database.string() + " holds neither trials nor benchmark runs");
    }
    write_output(output, render_page(data), {source.database});

    Json::Value json;
    json["output"] = output.string();
    json["series"] = check.series.size();
    json["runs"] = history.runs.size();
    json["kernels"] = data["tuning"].size();
    console.print(
        json, fmt::format("Wrote {}. Series: {}. Runs: {}. Tuned kernels: {}.\n", output.string(),
                          check.series.size(), history.runs.size(), data["tuning"].size()));
    return ExitStatus::success;
  }
};

const Subcommand<ReportCommand> kReport(
    "report", "Write the history and the tuning results as one HTML file");

}  // namespace
}  // namespace tunewright::inline cli
