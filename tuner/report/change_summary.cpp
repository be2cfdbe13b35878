#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tuner/judge/statistics.h"
#include "tuner/report/summaries.h"

namespace tunewright::inline report {
namespace {

// A machine that became busier makes steps that no commit explains.
std::string describe_load(const History& history, std::span<const std::uint32_t> runs,
                          std::size_t index) {
  std::vector<double> before, after;
  for (std::size_t i = index - std::min(index, track::kLastingRuns);
       i < std::min(runs.size(), index + track::kLastingRuns); ++i) {
    if (const auto load = history.runs[runs[i]].load) (i < index ? before : after).push_back(*load);
  }
  if (before.empty() || after.empty()) return "";
  const double from = median(before), to = median(after);
  if (std::abs(to - from) < std::max(1.0, std::min(from, to) / 4)) return "";
  return fmt::format("load {:.1f} -> {:.1f}", from, to);
}

}  // namespace

std::string describe_setup_changes(const DeviceSetup& before, const DeviceSetup& after) {
  std::vector<std::string> changes;
  for (const auto& [name, part] : {std::pair{"toolkit", &DeviceSetup::toolkit},
                                   {"driver", &DeviceSetup::driver},
                                   {"cache", &DeviceSetup::cache}}) {
    const auto shown = [](const std::string& text) { return text.empty() ? "unknown" : text; };
    if (before.*part == after.*part) continue;
    changes.push_back(fmt::format("{} {} -> {}", name, shown(before.*part), shown(after.*part)));
  }
  return fmt::format("{}", fmt::join(changes, "; "));
}

std::string describe_library_change(const RunSource& before, const RunSource& after) {
  if (before.library == after.library) return "";
  const auto shown = [](const std::string& text) { return text.empty() ? "before 1.8.4" : text; };
  return fmt::format("Google Benchmark {} -> {}", shown(before.library), shown(after.library));
}

Json::Value change_to_json(const track::Change& change) {
  const double percent = track::percent_change(change.before, change.after);
  Json::Value json;
  json["kind"] = change.kind_name();
  json["before"] = change.before;
  json["after"] = change.after;
  json["percent"] = std::isfinite(percent) ? Json::Value(percent) : Json::Value();
  json["log10_odds"] = change.evidence * std::numbers::log10e;
  return json;
}

Json::Value change_to_json(const track::Change& change, const History& history,
                           const track::JudgedSeries& judged) {
  const std::vector<std::uint32_t>& runs = judged.series->runs;
  const History::Run& from = history.runs[runs[change.earliest - 1]];
  const History::Run& to = history.runs[runs[change.latest]];
  const std::string& device = judged.benchmark->device;
  Json::Value json = change_to_json(change);
  json["name"] = judged.benchmark->name;
  json["device"] = device;
  json["metric"] = judged.metric.name;
  json["from_commit"] = from.commit;
  json["to_commit"] = to.commit;
  json["date"] = history.runs[runs[change.index]].date;
  json["runs_since"] = runs.size() - change.index;
  std::vector<std::string> also{
      describe_setup_changes(from.devices.at(device), to.devices.at(device)),
      describe_library_change(from.source, to.source), describe_load(history, runs, change.index)};
  if (from.commit == to.commit && !to.commit.empty()) also.emplace_back("the code did not change");
  std::erase(also, "");
  json["circumstances"] = fmt::format("{}", fmt::join(also, "; "));
  return json;
}

}  // namespace tunewright::inline report
