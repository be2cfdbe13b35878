#include <fmt/format.h>

#include "tuner/cli/track_options.h"
#include "tuner/support/json.h"
#include "tuner/track/accept.h"

namespace tunewright::inline cli {
namespace {

struct TrackAcceptCommand : track::AcceptRequest {
  HistorySource source;

  void declare(Options& options) {
    options.add("benchmarks", patterns, "Names, in which * stands for any text").required();
    add_history_options(options, source);
    options.add("--note", note, "Why this is in order").required();
    options.add("--device", device, "Only on this device, in whose name * stands for any text");
    options.add("--renamed-to", new_name, "The name under which the benchmark's history goes on");
    options.example(
        "tunewright track accept 'sort/*' --db history.db --note 'Stable order costs 8%'",
        "Accept a slowdown");
    options.example(
        "tunewright track accept sort --renamed-to radix_sort --db history.db --note Renamed",
        "Carry a benchmark's history on under a new name");
  }

  ExitStatus run(Console& console) const {
    const std::vector<track::Accepted> accepted =
        track::accept_findings(*this, source.database, source.read_some(), source.metrics());
    Document document{accepted.empty()
                          ? "There is nothing to accept: `track check` lists none of these."
                          : fmt::format("Accepted: {}.", accepted.size()),
                      {{"Accepted", {"benchmark", "device", "status", "metric"}}}};
    Json::Value json;
    json["accepted"] = Json::arrayValue;
    for (const track::Accepted& one : accepted) {
      Json::Value& item = json["accepted"].append({});
      item["name"] = one.name;
      item["device"] = one.device;
      item["status"] = one.status;
      item["metric"] = or_null(one.metric);
      document.sections[0].rows.push_back(
          {one.name, one.device, one.status, one.metric.value_or("")});
    }
    console.print(json, document.text());
    return accepted.empty() ? ExitStatus::no : ExitStatus::success;
  }
};

const Subcommand<TrackAcceptCommand> kTrackAccept(
    "track accept", "Accept a regression, or that a benchmark is gone or renamed");

}  // namespace
}  // namespace tunewright::inline cli
