#include "tuner/cli/track_options.h"

namespace tunewright::inline cli {
namespace {

struct TrackCheckCommand {
  HistorySource source;
  SummaryOptions output;

  void declare(Options& options) {
    add_history_options(options, source);
    output.declare(options);
    options.example("tunewright track check --db history.db",
                    "Fail on a regression that was not accepted");
    options.example("tunewright track check --db history.db --metric bytes_per_second:higher:3",
                    "Judge throughput, from a loss of 3%");
  }

  ExitStatus run(Console& console) const {
    const History history = source.read_some();
    const track::Check check = track::check_history(history, source.metrics());
    output.print(console, summarise_check(history, check), {source.database});
    return check.passed() ? ExitStatus::success : ExitStatus::no;
  }
};

const SubcommandGroup kTrack(
    "track", "Keep and judge the history of benchmark runs", [](Options& options) {
      options.example("tunewright track add run.json --db history.db", "Add tonight's run");
      options.example("tunewright track check --db history.db", "Fail on a regression");
    });
const Subcommand<TrackCheckCommand> kTrackCheck(
    "track check", "Look for regressions, and for missing and failed benchmarks");

}  // namespace
}  // namespace tunewright::inline cli
