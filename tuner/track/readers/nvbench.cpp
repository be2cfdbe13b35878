#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "tuner/support/errors.h"
#include "tuner/support/json.h"
#include "tuner/support/json_file.h"
#include "tuner/track/readers/read_run.h"

namespace tunewright::track {
namespace {

// The finite numbers, by tag; as TAG/NAME where one is not called `value`. NVBench writes numbers
// as strings.
std::map<std::string, double> summaries_of(const Json::Value& state) {
  std::map<std::string, double> summaries;
  for (const Json::Value& summary : state["summaries"]) {
    for (const Json::Value& item : summary["data"]) {
      const double value = number_in(item["value"]).value_or(NAN);
      if (!std::isfinite(value) || item["type"] == "string") continue;
      const std::string tag = summary["tag"].asString(), name = item["name"].asString();
      summaries[name == "value" ? tag : fmt::format("{}/{}", tag, name)] = value;
    }
  }
  return summaries;
}

constexpr std::array kModes{"nv/cold/", "nv/cpu_only/", "nv/batch/"};

// A batch has a warm cache, so its time must not stand in for a cold one that was lost.
std::string mode_of(const std::map<std::string, double>& summaries) {
  for (const char* mode : kModes) {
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
  // The user's own summaries, and NVBench's sizes and CUPTI counters.
  for (const auto& [tag, value] : summaries) {
    if (std::ranges::any_of(kModes, [&](const char* one) { return tag.starts_with(one); }))
      continue;
    result.metrics[is_time(tag) ? "counter." + tag : tag] = value;
  }
  const double median = value_of(time + "/median");
  result.metrics[median > 0 ? kMeanTime : kRealTime] = value_of(time + "/mean") * 1e9;
  result.relative_deviation = result.relative_deviation_of_mean =
      value_of(time + "/stdev/relative");
  if (summaries.contains(time + "/stdev/relative"))
    result.summarised_count = std::lround(value_of(mode + "sample_size"));
  if (median > 0) result.metrics[kRealTime] = median * 1e9;
  if (median > 0 && value_of(time + "/q1") > 0 && value_of(time + "/q3") > 0) {
    constexpr double kQuartileRangeOfNormal = 1.349;
    result.relative_deviation =
        (value_of(time + "/q3") - value_of(time + "/q1")) / median / kQuartileRangeOfNormal;
    result.summarised_count = std::lround(value_of(mode + "sample_size"));
  }
  const auto copy = [&](const std::string& tag, const char* metric, double factor) {
    if (summaries.contains(tag)) result.metrics[metric] = summaries.at(tag) * factor;
  };
  copy("nv/cold/time/cpu/mean", "cpu_time", 1e9);
  copy("nv/batch/time/gpu/mean", "batch_time", 1e9);
  copy(mode + "bw/global/bytes_per_second", "bytes_per_second", 1);
  copy(mode + "bw/item_rate", "items_per_second", 1);
}

}  // namespace

BenchmarkRun nvbench_run(const Json::Value& json) {
  const Json::Value version = Json::Path("meta.version.json.major").resolve(json, 1);
  if (number_in(version) != 1) {
    throw InputError(fmt::format("it has version {} of NVBench's JSON, and only 1 is known",
                                 compact_json(version)));
  }
  BenchmarkRun run{.context = compact_json(json["meta"]),
                   .source = RunSource::of_context(json["meta"]),
                   .machine = "CPU"};
  std::map<std::string, std::string> devices;
  for (const Json::Value& device : json["devices"]) {
    devices[device["id"].asString()] = device["name"].asString();
  }
  std::set<std::string> names;
  for (const Json::Value& benchmark : json["benchmarks"]) {
    if (!benchmark["states"].isArray()) {
      throw InputError(
          "it has no list of states: it was written by --list, or before version 1.0 of NVBench's "
          "JSON");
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

}  // namespace tunewright::track
