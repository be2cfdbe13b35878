#include <fmt/format.h>

#include <algorithm>

#include "tuner/report/summaries.h"
#include "tuner/report/units.h"

namespace tunewright::inline report {
namespace {

using Contenders = std::map<std::string, const BenchmarkResult*>;

// The measured entries of `bench`, by workload and in its order. A name ends in
// /CONTENDER/manual_time.
std::vector<std::pair<std::string, Contenders>> by_workload(
    const std::vector<BenchmarkResult>& results) {
  std::vector<std::pair<std::string, Contenders>> workloads;
  std::map<std::string, std::size_t> places;
  for (const BenchmarkResult& result : results) {
    const std::string name = result.name.substr(0, result.name.rfind("/manual_time"));
    const std::size_t slash = name.rfind('/');
    if (slash == std::string::npos || result.status != BenchmarkResult::Status::measured) continue;
    const auto [place, is_new] = places.emplace(name.substr(0, slash), workloads.size());
    if (is_new) workloads.emplace_back(place->first, Contenders());
    workloads[place->second].second[name.substr(slash + 1)] = &result;
  }
  return workloads;
}

Json::Value speedups_to_json(const std::string& workload, const Contenders& contenders) {
  const BenchmarkResult& tuned = *contenders.at("tuned");
  Json::Value json;
  json["workload"] = workload;
  json["label"] = tuned.label;
  json["tuned_ns"] = tuned.metrics.at(kRealTime);
  for (const char* metric : {"bytes_per_second", "percent_of_copy"}) {
    json[metric] =
        tuned.metrics.contains(metric) ? Json::Value(tuned.metrics.at(metric)) : Json::Value();
  }
  json["speedups"] = Json::objectValue;
  for (const auto& [name, other] : contenders) {
    if (name == "tuned" || name == "copy" || name == "memcpy") continue;
    json["speedups"][name] = other->metrics.at(kRealTime) / tuned.metrics.at(kRealTime);
  }
  return json;
}

}  // namespace

Summary summarise_speedups(const std::vector<BenchmarkResult>& results) {
  Summary summary;
  Json::Value& rows = summary.json["workloads"] = Json::arrayValue;
  std::vector<std::string> others{"default"};
  for (const auto& [workload, contenders] : by_workload(results)) {
    if (!contenders.contains("tuned")) continue;
    for (const std::string& name :
         rows.append(speedups_to_json(workload, contenders))["speedups"].getMemberNames()) {
      if (std::ranges::count(others, name) == 0) others.push_back(name);
    }
  }
  Document::Section table{"Speed of the tuned entry over each other one",
                          {"workload", ">tuned", ">rate", ">of copy"}};
  for (const std::string& name : others) table.headings.push_back(">" + name);
  table.headings.emplace_back("what ran");
  for (const Json::Value& row : rows) {
    const Json::Value &rate = row["bytes_per_second"], &percent = row["percent_of_copy"];
    std::vector<std::string> cells{
        row["workload"].asString(), format_milliseconds(row["tuned_ns"].asDouble() / 1e6),
        rate.isNull() ? "" : format_rate("bytes", rate.asDouble()),
        percent.isNull() ? "" : fmt::format("{:.1f}%", percent.asDouble())};
    for (const std::string& name : others) {
      cells.push_back(row["speedups"].isMember(name)
                          ? fmt::format("{:.3f}x", row["speedups"][name].asDouble())
                          : "");
    }
    cells.push_back(row["label"].asString());
    table.rows.push_back(std::move(cells));
  }
  Document::Section untimed{"Failed or skipped", {"entry", "message"}};
  Json::Value& gaps = summary.json["untimed"] = Json::arrayValue;
  for (const BenchmarkResult& result : results) {
    if (result.status == BenchmarkResult::Status::measured) continue;
    untimed.rows.push_back({result.name, result.message});
    Json::Value& gap = gaps.append({});
    gap["name"] = result.name;
    gap["message"] = result.message;
  }
  summary.document = {counted(rows.size(), "workload"), {table, untimed}};
  return summary;
}

}  // namespace tunewright::inline report
