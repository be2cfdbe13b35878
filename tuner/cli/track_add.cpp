#include <fmt/format.h>

#include "tuner/cli/subcommand.h"
#include "tuner/report/document.h"
#include "tuner/support/json.h"
#include "tuner/track/add_runs.h"

namespace tunewright::inline cli {
namespace {

struct TrackAddCommand : track::AddRequest {
  void declare(Options& options) {
    options.add("runs", files, "The JSON of Google Benchmark or NVBench").required();
    options.add("--db", database, "The results database, which is made if need be").required();
    options.add("--commit", commit, "The commit that ran; else the context's `commit`");
    options.add("--date", date,
                "The run's place in the history, in ISO 8601; else the file's date, or now");
    options.add("--machine", machine, "A name that keeps this machine's series apart");
    options.add("--toolkit", toolkit, "The toolkit, in place of what the file says");
    options.add("--driver", driver, "The driver, in place of what the file says");
    options.add("--cache", caches, "A tuning cache that was built in; may be repeated")
        .one_at_a_time();
    options.example("tunewright track add run.json --db history.db --commit 4f2a9c1",
                    "Add the output of --benchmark_out");
  }

  ExitStatus run(Console& console) const {
    Json::Value json;
    std::string text;
    for (const track::AddedRun& added : track::add_runs(*this, console.listener())) {
      const std::string file = files[json["runs"].size()];
      Json::Value& item = json["runs"].append({});
      item["file"] = file;
      item["added"] = added.is_new;
      item["date"] = added.date;
      item["commit"] = added.commit;
      item["benchmarks"] = added.benchmarks;
      item["devices"] = json_array(added.devices);
      text += added.is_new ? fmt::format("Added {}: {} at {}.\n", file,
                                         counted(added.benchmarks, "benchmark"), added.date)
                           : file + " is in the history already.\n";
    }
    console.print(json, text);
    return ExitStatus::success;
  }
};

const Subcommand<TrackAddCommand> kTrackAdd("track add", "Add benchmark runs to the history");

}  // namespace
}  // namespace tunewright::inline cli
