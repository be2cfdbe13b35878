#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "tuner/cli/track_options.h"
#include "tuner/expression/suggest.h"
#include "tuner/support/plain_spaces.h"

namespace tunewright {
namespace {

bool name_matches(const std::string& pattern, const std::string& name) {
  const std::string wanted = with_plain_spaces(pattern), plain = with_plain_spaces(name);
  // A pattern may hold an NVBench device's index, as the program prints it.
  return wanted == plain || fnmatch(wanted.c_str(), plain.c_str(), 0) == 0 ||
         fnmatch(without_device_index(wanted).c_str(), plain.c_str(), 0) == 0;
}

struct TrackAcceptCommand {
  std::vector<std::string> patterns;
  HistoryOptions source;
  std::string note;
  std::string device = "*";
  std::optional<std::string> new_name;

  void declare(Options& options) {
    options.add("benchmarks", patterns, "Names, in which * stands for any text").required();
    source.declare(options);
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

  bool selects(const History::Benchmark& benchmark) const {
    return name_matches(device, benchmark.device) &&
           std::ranges::any_of(patterns,
                               [&](const auto& one) { return name_matches(one, benchmark.name); });
  }

  // A slip of the hand must not pass for an acceptance.
  void check_names(const History& history) const {
    std::vector<std::string> names, devices;
    for (const History::Benchmark& benchmark : history.benchmarks) {
      if (devices.empty() || devices.back() != benchmark.device)
        devices.push_back(benchmark.device);
      if (name_matches(device, benchmark.device)) names.push_back(benchmark.name);
    }
    if (names.empty()) throw InputError(unknown_name("device", device, devices));
    for (const std::string& pattern : patterns) {
      if (std::ranges::none_of(names,
                               [&](const auto& name) { return name_matches(pattern, name); })) {
        throw InputError(
            fmt::format("no benchmark is called '{}'; end it in * to match by its start", pattern));
      }
    }
  }

  static void list(Json::Value& accepted, const History::Benchmark& benchmark, const char* status,
                   const Json::Value& metric = {}) {
    Json::Value& item = accepted.append({});
    item["name"] = benchmark.name;
    item["device"] = benchmark.device;
    item["status"] = status;
    item["metric"] = metric;
  }

  void rename(const History& history, HistoryWriter& writer, Json::Value& accepted) const {
    for (const History::Benchmark& from : history.benchmarks) {
      if (!selects(from)) continue;
      if (patterns != std::vector{from.name} || from.name == new_name) {
        throw InputError("--renamed-to takes one old name, in full, and another new one");
      }
      for (const History::Benchmark& to : history.benchmarks) {
        if (to.device != from.device || to.name != new_name) continue;
        writer.rename(history, from, to);
        // Noted at a run after its last good one, this would also accept that it fails.
        const std::size_t run = to.series.empty() ? 0 : to.series.at(kRealTime).runs.front();
        writer.accept(history, to, {std::nullopt, run, 0, "was " + from.name + ": " + note});
        list(accepted, from, "renamed");
      }
    }
    if (accepted.empty())
      throw InputError("no run on its device has a benchmark '" + *new_name + "'");
  }

  void accept(const History& history, HistoryWriter& writer, Json::Value& accepted) const {
    const track::Check check = track::check_history(history, source.metrics());
    for (const track::JudgedSeries& judged : check.series) {
      if (!selects(*judged.benchmark) || judged.findings.empty()) continue;
      const track::Finding& found = judged.findings.back();
      if (found.status == track::Finding::Status::improvement) continue;
      const auto [index, level] =
          track::present_level(judged.series->values, judged.changes, found.change, judged.metric);
      writer.accept(history, *judged.benchmark,
                    {judged.metric.name, judged.series->runs[index], level, note});
      list(accepted, *judged.benchmark, found.status_name(), judged.metric.name);
    }
    for (const track::Absence& absence : check.absences) {
      if (!selects(*absence.benchmark)) continue;
      writer.accept(history, *absence.benchmark, {std::nullopt, absence.run, 0, note});
      list(accepted, *absence.benchmark, absence.failed ? "failed" : "missing");
    }
  }

  ExitStatus run(Console& console) const {
    if (note.empty()) throw InputError("--note must say why");
    const History history = source.read_some();
    check_names(history);
    HistoryWriter writer(source.database);
    Json::Value json;
    Json::Value& accepted = json["accepted"] = Json::arrayValue;
    if (new_name) {
      rename(history, writer, accepted);
    } else {
      accept(history, writer, accepted);
    }
    writer.commit();

    Document document{accepted.empty()
                          ? "There is nothing to accept: `track check` lists none of these."
                          : fmt::format("Accepted: {}.", accepted.size()),
                      {{"Accepted", {"benchmark", "device", "status", "metric"}}}};
    for (const Json::Value& item : accepted) {
      document.sections[0].rows.push_back({item["name"].asString(), item["device"].asString(),
                                           item["status"].asString(), item["metric"].asString()});
    }
    console.print(json, document.text());
    return accepted.empty() ? ExitStatus::no : ExitStatus::success;
  }
};

const Subcommand<TrackAcceptCommand> kTrackAccept(
    "track accept", "Accept a regression, or that a benchmark is gone or renamed");

}  // namespace
}  // namespace tunewright
