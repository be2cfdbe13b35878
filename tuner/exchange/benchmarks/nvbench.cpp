#include <cmath>
#include <set>

#include "tuner/exchange/benchmarks/read_run.h"
#include "tuner/exchange/json_file.h"
#include "tuner/support/errors.h"
#include "tuner/support/json.h"

namespace tunewright {
namespace {

// The finite ones, by tag. NVBench writes numbers as strings.
std::map<std::string, double> summaries_of(const Json::Value& state) {
  std::map<std::string, double> summaries;
  for (const Json::Value& summary : state["summaries"]) {
    for (const Json::Value& item : summary["data"]) {
      if (item["name"] != "value") continue;
      const double value = number_in(item["value"]).value_or(NAN);
      if (std::isfinite(value)) summaries[summary["tag"].asString()] = value;
    }
  }
  return summaries;
}

// A batch has a warm cache, so its time must not stand in for a cold one that was lost.
std::string mode_of(const std::map<std::string, double>& summaries) {
  for (const char* mode : {"nv/cold/", "nv/cpu_only/", "nv/batch/"}) {
    const auto first = summaries.lower_bound(mode);
    if (first != summaries.end() && first->first.starts_with(mode)) return mode;
  }
  return "nv/cold/";
}

void measure_state(BenchmarkResult& result, const std::map<std::string, double>& summaries) {
  const auto value_of = [&](const std::string& tag) {
    return summaries.contains(tag) ? summaries.at(tag) : 0;
  };
  const std::string mode = mode_of(summaries);
  const std::string time = mode + (mode == "nv/cpu_only/" ? "time/cpu" : "time/gpu");
  if (value_of(time + "/mean") <= 0) {
    result.status = BenchmarkResult::Status::failed;
    result.message = "it has no time under the tag " + time + "/mean";
    return;
  }
  result.metrics[kRealTime] = value_of(time + "/mean") * 1e9;
  if (summaries.contains(time + "/stdev/relative")) {
    result.relative_deviation = value_of(time + "/stdev/relative");
    result.summarised_count = std::lround(value_of(mode + "sample_size"));
  }
  for (const auto& [tag, metric, factor] :
       {std::tuple{"nv/cold/time/cpu/mean", "cpu_time", 1e9},
        {"nv/batch/time/gpu/mean", "batch_time", 1e9},
        {"nv/cold/bw/global/bytes_per_second", "bytes_per_second", 1.0},
        {"nv/cold/bw/item_rate", "items_per_second", 1.0}}) {
    if (summaries.contains(tag)) result.metrics[metric] = summaries.at(tag) * factor;
  }
}

}  // namespace

BenchmarkRun nvbench_run(const Json::Value& json) {
  BenchmarkRun run{.context = compact_json(json["meta"]), .machine = "CPU"};
  std::map<std::string, std::string> devices;
  for (const Json::Value& device : json["devices"]) {
    devices[device["id"].asString()] = device["name"].asString();
  }
  std::set<std::string> names;
  for (const Json::Value& benchmark : json["benchmarks"]) {
    if (!benchmark["states"].isArray()) {
      throw InputError(
          "its states are not a list, as they are since version 1.0 of NVBench's JSON");
    }
    for (const Json::Value& state : benchmark["states"]) {
      BenchmarkResult result{benchmark["name"].asString() + "/" + state["name"].asString(),
                             devices[state["device"].asString()]};
      // Benchmarks may share a name, and NVBench tells them apart by their order.
      const std::string name = result.name;
      for (int copy = 2; !names.insert(result.name).second; ++copy) {
        result.name = name + " #" + std::to_string(copy);
      }
      if (state["is_skipped"].asBool()) {
        result.message = state["skip_reason"].asString();
        // A state that throws is skipped too.
        result.status = result.message.starts_with("Unexpected error")
                            ? BenchmarkResult::Status::failed
                            : BenchmarkResult::Status::skipped;
      } else {
        measure_state(result, summaries_of(state));
      }
      run.devices[result.device];
      run.results.push_back(std::move(result));
    }
  }
  return run;
}

}  // namespace tunewright
