#include <fmt/format.h>

#include "tuner/cli/track_options.h"
#include "tuner/track/readers/read_run.h"

namespace tunewright::inline cli {
namespace {

// What else than the code may explain a difference.
std::vector<std::string> differences_in_setup(const BenchmarkRun& before,
                                              const BenchmarkRun& after) {
  std::vector<std::string> notes;
  if (before.machine != after.machine) {
    notes.push_back(fmt::format("The machines differ: {} -> {}.", before.machine, after.machine));
  }
  if (const std::string change = describe_library_change(before.source, after.source);
      !change.empty()) {
    const bool converted = before.source.library_version() && after.source.library_version();
    notes.push_back(fmt::format(
        "Also changed: {}. Times of benchmarks with several threads {}.", change,
        converted ? "are given as the new one reports them" : "may mean something else in each"));
  }
  for (const auto& [device, setup] : after.devices) {
    if (!before.devices.contains(device)) {
      if (!device.empty()) notes.push_back("The old run did not use " + device + ".");
    } else if (const std::string changes = describe_setup_changes(before.devices.at(device), setup);
               !changes.empty()) {
      notes.push_back("Also changed: " + changes + ".");
    }
  }
  return notes;
}

struct CompareCommand {
  fs::path old_file;
  fs::path new_file;
  double threshold_percent = track::kDefaultThresholdPercent;
  bool allow_missing = false;
  SummaryOptions output;

  void declare(Options& options) {
    options.add("old", old_file, "The JSON of Google Benchmark or NVBench").required();
    options.add("new", new_file, "The same, of the run to judge").required();
    add_threshold_option(options, threshold_percent);
    options.add_flag("--allow-missing", allow_missing, "List missing benchmarks without failing");
    output.declare(options);
    options.example("tunewright compare main.json branch.json",
                    "Fail if a benchmark has become slower");
    options.example("tunewright compare main.json branch.json --threshold 2 --markdown summary.md",
                    "Be stricter, and write a summary");
  }

  ExitStatus run(Console& console) const {
    const BenchmarkRun before = track::read_benchmark_run(old_file),
                       after = track::read_benchmark_run(new_file);
    track::RunComparison comparison = track::compare_runs(before, after, threshold_percent);
    comparison.missing_allowed = allow_missing;
    Summary summary = summarise_comparison(comparison, threshold_percent);
    summary.json["warnings"] = Json::arrayValue;
    for (const std::string& note : differences_in_setup(before, after)) {
      summary.document.notes.push_back(note);
      summary.json["warnings"].append(note);
    }
    output.print(console, summary, {old_file, new_file});
    return comparison.passed() ? ExitStatus::success : ExitStatus::no;
  }
};

const Subcommand<CompareCommand> kCompare("compare", "Compare two benchmark runs");

}  // namespace
}  // namespace tunewright::inline cli
