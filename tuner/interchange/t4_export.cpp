#include <json/writer.h>

#include <set>

#include "tuner/interchange/t4.h"
#include "tuner/store/database.h"
#include "tuner/support/json.h"

namespace tunewright::inline interchange {
namespace {

const char* invalidity_of(Status status) {
  switch (status) {
    case Status::ok: return "correct";
    case Status::compile_failed: return "compile";
    case Status::timed_out: return "timeout";
    case Status::wrong_result: return "correctness";
    default: return "runtime";
  }
}

Json::Value t4_result(const Trial& trial, const std::string& device) {
  Json::Value result;
  result["configuration"] = to_json(trial.configuration.value_or(NamedValues()));
  result["times"]["runtimes"] = json_array(trial.samples_ms);
  result["invalidity"] = invalidity_of(trial.status);
  result["correctness"] = trial.status == Status::ok ? 1 : 0;
  result["objectives"].append("time");
  result["measurements"] = Json::arrayValue;
  if (trial.time_ms) {
    Json::Value& time = result["measurements"].append({});
    time["name"] = "time";
    time["value"] = *trial.time_ms;
    time["unit"] = "ms";
  }
  Json::Value& ours = result["tunewright"];
  ours["kernel"] = trial.kernel;
  ours["device"] = device;
  ours["workload"] = to_json(trial.workload);
  ours["status"] = std::string(name_of(trial.status));
  ours["message"] = trial.message;
  ours["cache"] = trial.cold_cache ? "cold" : "warm";
  ours["throttled"] = trial.throttled;
  if (trial.conditions.clock_ratio) ours["clock_ratio"] = *trial.conditions.clock_ratio;
  ours["gate_dropped"] = trial.conditions.gate_dropped;
  return result;
}

}  // namespace

std::string trials_as_t4(const std::vector<std::filesystem::path>& databases) {
  Json::StreamWriterBuilder on_one_line;  // and in ASCII, whatever bytes a compiler printed
  on_one_line["indentation"] = "";
  Json::Value metadata;
  metadata["autotuner"] = "Tunewright";
  metadata["autotuner_version"] = TUNEWRIGHT_VERSION;
  metadata["timeunit"] = "milliseconds";
  std::set<std::string> devices;
  std::string results;
  for (const std::filesystem::path& file : databases) {
    for (const Database::TrialOnDevice& row :
         Database(file, Database::Mode::existing).all_trials()) {
      devices.insert(row.device);
      const Json::Value result = t4_result(row.trial, row.device);
      if (row.trial.configuration) {
        results += (results.empty() ? "\n" : ",\n") + Json::writeString(on_one_line, result);
      } else {
        metadata["baselines"].append(result);  // other tools expect every result to have parameters
      }
    }
  }
  if (devices.size() == 1) metadata["device"] = *devices.begin();
  return "{\"schema_version\":\"1.0.0\",\n\"metadata\":" +
         Json::writeString(on_one_line, metadata) + ",\n\"results\":[" + results + "\n]}\n";
}

}  // namespace tunewright::inline interchange
