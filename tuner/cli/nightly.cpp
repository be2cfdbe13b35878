
#include "tuner/cli/bench_options.h"
#include "tuner/cli/track_options.h"

namespace tunewright::inline cli {
namespace {

struct NightlyCommand : NightlyRequest {
  static constexpr bool kCompiles = true;
  void declare(Options& options) {
    add_bench_options(options, bench, flags);
    add_history_options(options, history);
    options.add("--out", folder,
                "The folder for run.json, bench.log, summary.md and report.html [nightly]");
    options.add("--repetitions", repetitions, "Of each entry, in random order [5]").within(1, 1e6);
    options.add("--filter", filter, "Run only these entries").shown_as("REGEX");
    options.add("--program", program, "A build of `bench` to run in place of this tool's");
    options.add("--commit", label.commit, "The commit that runs; else the one that is checked out");
    options.add("--date", label.date, "The run's place in the history, in ISO 8601; else now");
    options.add("--machine", label.machine, "A name that keeps this machine's series apart");
    options.example("tunewright nightly kernel.yaml --cache tunings.twc --db history.db",
                    "Benchmark, add the run to the history, and fail on a regression");
  }

  ExitStatus run(Console& console) const {
    const auto [summary, passed] = run_nightly(*this, console.context());
    console.print(summary.json, summary.document.text());
    return passed ? ExitStatus::success : ExitStatus::no;
  }
};

const Subcommand<NightlyCommand> kNightly(
    "nightly", "Run `bench`, add it to the history, check that, and write the report");

}  // namespace
}  // namespace tunewright::inline cli
