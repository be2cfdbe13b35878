#include "tuner/api/tune_json.h"

#include <numeric>

namespace tunewright::inline api {

Json::Value summary_json(const TuneSummary& summary) {
  Json::Value json;
  json["results"] = Json::arrayValue;
  for (const auto& [kernel, device, decision, rates] : summary.results) {
    Json::Value& result = json["results"].append(to_json(decision));
    result["kernel"] = kernel;
    result["device"] = to_json(device);
    result.removeMember("standings");
    result.removeMember("standing_details");
    result["rates"] = Json::objectValue;
    for (const auto& [metric, rate] : rates) result["rates"][metric] = rate;
  }
  for (std::size_t i = 0; i < kStatusNames.size(); ++i) {
    json["counts"][std::string(kStatusNames[i])] = summary.counts[i];
  }
  for (const auto& [kernel, rank, machine, device, new_trials, decisions] : summary.cards) {
    Json::Value& card = json["devices"].append({});
    card["device"] = to_json(device.model);
    card["kernel"] = kernel;
    card["uuid"] = device.uuid;
    card["rank"] = rank;
    card["machine"] = machine;
    card["trials"] = new_trials;
    card["decisions"] = decisions;
  }
  json["coordinator_seconds"] = summary.coordinator_seconds;
  json["reused"] = summary.reused;
  json["same_code"] = summary.same_code;
  for (std::size_t i = 0; i < kActivityNames.size(); ++i) {
    json["seconds"][std::string(kActivityNames[i])] = summary.seconds[i];
  }
  json["seconds"]["total"] = std::accumulate(summary.seconds.begin(), summary.seconds.end(), 0.0);
  return json;
}

}  // namespace tunewright::inline api
