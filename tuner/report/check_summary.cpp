#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tuner/report/summaries.h"
#include "tuner/report/units.h"
#include "tuner/support/json.h"

namespace tunewright::inline report {
namespace {

using track::Finding;

std::string format_level(const Json::Value& finding, const char* field) {
  const std::string metric = finding["metric"].asString();
  const double value = finding[field].asDouble();
  return is_time(metric) ? format_milliseconds(value / 1e6) : fmt::format("{:.4g}", value);
}

std::string short_commit(const Json::Value& commit) {
  const std::string text = commit.asString();
  const bool is_hash =
      text.size() >= 40 && text.find_first_not_of("0123456789abcdef") == std::string::npos;
  return is_hash ? text.substr(0, 10) : text;
}

std::string format_commits(const Json::Value& finding) {
  const std::string from = short_commit(finding["from_commit"]),
                    to = short_commit(finding["to_commit"]);
  return from.empty() && to.empty() ? "" : from + ".." + to;
}

// The newest first, so that old ones do not bury it, and then the largest.
Json::Value findings_to_json(const History& history, const track::Check& check,
                             Finding::Status status) {
  std::multimap<std::pair<std::size_t, double>, Json::Value, std::greater<>> findings;
  for (const track::JudgedSeries& judged : check.series) {
    for (const auto& [found, change] : judged.findings) {
      if (found != status) continue;
      findings.emplace(std::pair(judged.series->runs[change.index],
                                 std::abs(track::percent_change(change.before, change.after))),
                       change_to_json(change, history, judged));
    }
  }
  Json::Value list(Json::arrayValue);
  for (auto& entry : findings) list.append(std::move(entry.second));
  return list;
}

Document::Section findings_section(const std::string& title, const Json::Value& findings) {
  Document::Section section{title,
                            {"benchmark", "metric", ">before", ">after", ">change", "kind",
                             "commits", "since", "device", "also"}};
  for (const Json::Value& finding : findings) {
    section.rows.push_back(
        {finding["name"].asString(),
         finding["metric"] == kRealTime ? "" : finding["metric"].asString(),
         format_level(finding, "before"), format_level(finding, "after"),
         format_percent(finding["percent"].isNull() ? INFINITY : finding["percent"].asDouble()),
         finding["kind"].asString(), format_commits(finding),
         finding["date"].asString().substr(0, 10), finding["device"].asString(),
         finding["circumstances"].asString()});
  }
  return section;
}

Document::Section add_absences(Json::Value& list, const std::string& title,
                               const track::Check& check, bool failed) {
  Document::Section section{title, {"benchmark", "device", "message"}};
  list = Json::arrayValue;
  for (const track::Absence& absence : check.absences) {
    if (absence.failed != failed) continue;
    Json::Value& item = list.append({});
    item["name"] = absence.benchmark->name;
    item["device"] = absence.benchmark->device;
    item["message"] = absence.message;
    section.rows.push_back({absence.benchmark->name, absence.benchmark->device, absence.message});
  }
  return section;
}

std::string check_headline(const Json::Value& json) {
  const std::size_t regressions = json["regressions"].size();
  std::string text = regressions == 0 ? "No regression" : counted(regressions, "regression");
  for (const char* key : {"failed", "missing", "suspected"}) {
    if (!json[key].empty()) text += fmt::format(", {} {}", json[key].size(), key);
  }
  if (!json["improvements"].empty())
    text += ", " + counted(json["improvements"].size(), "improvement");
  return text;
}

std::vector<std::string> check_notes(const Json::Value& json) {
  std::vector<std::string> notes{
      fmt::format("Checked {} series over {}, up to {}.", json["series"].asUInt(),
                  counted(json["runs"].asUInt(), "run"), json["date"].asString().substr(0, 10))};
  if (json["young_series"].asUInt() > 0) {
    notes.push_back(fmt::format("Too few runs to show a change yet: {} series.",
                                json["young_series"].asUInt()));
  }
  for (const Json::Value& device : json["idle_devices"]) {
    notes.push_back("Checked only for open regressions, with no run for over a week: " +
                    device.asString() + ".");
  }
  if (!json["passed"].asBool()) {
    notes.emplace_back(
        "To accept what is intended: tunewright track accept NAME --db FILE --note WHY");
  }
  return notes;
}

}  // namespace

Summary summarise_check(const History& history, const track::Check& check) {
  Summary summary;
  Json::Value& json = summary.json;
  json["passed"] = check.passed();
  json["runs"] = history.runs.size();
  json["date"] = history.runs.back().date;
  json["commit"] = history.runs.back().commit;
  json["series"] = std::ranges::count(check.series, true, &track::JudgedSeries::current);
  json["young_series"] = check.count_young();
  json["idle_devices"] = json_array(check.idle_devices);
  json["regressions"] = findings_to_json(history, check, Finding::Status::regression);
  json["suspected"] = findings_to_json(history, check, Finding::Status::suspected);
  json["improvements"] = findings_to_json(history, check, Finding::Status::improvement);

  summary.document.sections = {
      findings_section("Regressions", json["regressions"]),
      add_absences(json["failed"], "Failed", check, true),
      add_absences(json["missing"], "Missing", check, false),
      findings_section("Suspected, until more runs tell", json["suspected"]),
      findings_section("Improvements", json["improvements"])};
  summary.document.headline = check_headline(json);
  summary.document.notes = check_notes(json);

  Json::Value rows(Json::arrayValue);
  for (const auto& [key, status] : {std::pair{"regressions", "regression"},
                                    {"failed", "failed"},
                                    {"missing", "missing"},
                                    {"suspected", "suspected"},
                                    {"improvements", "improvement"}}) {
    for (const Json::Value& item : json[key]) rows.append(item)["status"] = status;
  }
  summary.csv = objects_as_csv(
      rows, {"name", "device", "metric", "status", "kind", "before", "after", "percent",
             "from_commit", "to_commit", "date", "circumstances", "message"});
  return summary;
}

}  // namespace tunewright::inline report
