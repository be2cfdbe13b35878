#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tuner/judge/statistics.h"
#include "tuner/report/page.h"
#include "tuner/report/summaries.h"
#include "tuner/support/json.h"

namespace tunewright::inline report {
namespace {

// A device's runs, which are the x axis of its plots.
struct Timeline {
  std::size_t number = 0;
  std::vector<std::uint32_t> runs;

  std::size_t place_of(std::size_t run) const {
    return std::ranges::lower_bound(runs, run) - runs.begin();
  }
};

Json::Value timeline_to_json(const std::string& device, const Timeline& timeline,
                             const History& history) {
  Json::Value json;
  json["name"] = device;
  const DeviceSetup* previous = nullptr;
  for (const std::uint32_t position : timeline.runs) {
    const History::Run& run = history.runs[position];
    const DeviceSetup& setup = run.devices.at(device);
    Json::Value& item = json["runs"].append({});
    item["date"] = run.date;
    item["commit"] = run.commit;
    item["setup"] = previous != nullptr ? describe_setup_changes(*previous, setup) : "";
    previous = &setup;
  }
  return json;
}

// Millions of JSON numbers would take seconds to load. This is one string for each series, which
// the page splits only to draw it: multiples of `unit` between commas, and nothing for a missed
// run.
void add_packed_values(Json::Value& json, const History::Series& series, const Timeline& timeline) {
  double typical = std::abs(median(series.values));
  if (typical == 0)
    typical = std::max(std::ranges::max(series.values), -std::ranges::min(series.values));
  const double unit = typical == 0 ? 1 : std::pow(10, std::floor(std::log10(typical)) - 3);
  std::string text;
  std::size_t place = 0;
  for (std::size_t i = 0; i < series.values.size(); ++i) {
    for (; timeline.runs[place] < series.runs[i]; ++place) text += ',';
    text += fmt::format_int(std::llround(std::clamp(series.values[i] / unit, -1e18, 1e18))).c_str();
  }
  json["unit"] = unit;
  json["values"] = text;
}

Json::Value series_to_json(const track::JudgedSeries& judged, const Timeline& timeline,
                           const History& history) {
  const auto placed = [&](const track::Change& change) {
    Json::Value json = change_to_json(change, history, judged);
    for (const char* repeated : {"name", "device", "metric"}) json.removeMember(repeated);
    json["index"] = timeline.place_of(judged.series->runs[change.index]);
    json["earliest"] = timeline.place_of(judged.series->runs[change.earliest]);
    json["latest"] = timeline.place_of(judged.series->runs[change.latest]);
    json["worse"] = judged.metric.loss(change.before, change.after) > 0;
    return json;
  };
  Json::Value json;
  json["name"] = judged.benchmark->name;
  json["device"] = timeline.number;
  json["metric"] = judged.metric.name;
  json["is_time"] = is_time(judged.metric.name);
  json["current"] = judged.current;
  add_packed_values(json, *judged.series, timeline);
  json["changes"] = json["findings"] = json["accepted"] = Json::arrayValue;
  for (const track::Change& change : judged.changes) {
    if (change.has_lasted(judged.series->values.size())) json["changes"].append(placed(change));
  }
  for (const track::Finding& finding : judged.findings) {
    json["findings"].append(placed(finding.change))["status"] = finding.status_name();
  }
  for (const History::Acceptance& acceptance : judged.benchmark->acceptances) {
    if (acceptance.metric && acceptance.metric != judged.metric.name) continue;
    Json::Value& item = json["accepted"].append({});
    item["index"] = std::min(timeline.place_of(acceptance.run), timeline.runs.size() - 1);
    item["note"] = acceptance.note;
  }
  return json;
}

}  // namespace

Json::Value tracking_page_data(const History& history, const track::Check& check) {
  if (history.runs.empty()) return {};
  std::map<std::string, Timeline> timelines;
  for (std::uint32_t run = 0; run < history.runs.size(); ++run) {
    for (const auto& device : history.runs[run].devices)
      timelines[device.first].runs.push_back(run);
  }
  const Summary summary = summarise_check(history, check);
  Json::Value json;
  for (const char* key : {"passed", "failed", "missing"}) json[key] = summary.json[key];
  json["headline"] = summary.document.headline;
  json["notes"] = json_array(summary.document.notes);
  for (auto& [device, timeline] : timelines) {
    timeline.number = json["devices"].size();
    json["devices"].append(timeline_to_json(device, timeline, history));
  }
  json["series"] = Json::arrayValue;
  for (const track::JudgedSeries& judged : check.series) {
    json["series"].append(series_to_json(judged, timelines.at(judged.benchmark->device), history));
  }
  return json;
}

}  // namespace tunewright::inline report
