#include <algorithm>
#include <cmath>
#include <numeric>

#include "tuner/interchange/sweep_builder.h"
#include "tuner/support/errors.h"
#include "tuner/support/json_file.h"
#include "tuner/support/lower_case.h"

namespace tunewright::inline interchange {
namespace {

// Published files have the spelling with one 'l'.
const std::map<std::string, double> kTimeUnits{{"ms", 1},
                                               {"milliseconds", 1},
                                               {"miliseconds", 1},
                                               {"us", 1e-3},
                                               {"µs", 1e-3},
                                               {"s", 1e3},
                                               {"seconds", 1e3},
                                               {"ns", 1e-6},
                                               {"nanoseconds", 1e-6},
                                               {"microseconds", 1e-3}};

double milliseconds_in(const std::string& unit) {
  if (unit.empty())
    throw InputError(
        "this time has no unit; give the file a 'metadata' with \"timeunit\": \"milliseconds\", or "
        "whichever is true");
  const auto found = kTimeUnits.find(lower_case(unit));
  if (found != kTimeUnits.end()) return found->second;
  throw InputError("unknown time unit '" + unit + "'; the choices are s, ms, us and ns");
}

NamedValues members_in_written_order(const Json::Value& object) {
  if (!object.isObject()) return {};
  std::vector<std::string> names = object.getMemberNames();
  std::ranges::sort(names, {}, [&](const std::string& n) { return object[n].getOffsetStart(); });
  NamedValues values;
  for (const std::string& name : names)
    values.emplace_back(name, recorded_json_value(object[name]));
  return values;
}

const Json::Value& time_measurement(const Json::Value& result) {
  for (const Json::Value& measurement : member(result, "measurements")) {
    // Kernel Tuner and KTT call it `time`, and KTT's conversion script `TotalDuration`.
    const std::string name = lower_case(text_member(measurement, "name"));
    if (name == "time" || name == "totalduration") return measurement;
  }
  // Else an objective that has a unit of time.
  for (const Json::Value& measurement : member(result, "measurements")) {
    if (member(result, "objectives").isArray() &&
        result["objectives"][0] == member(measurement, "name") &&
        kTimeUnits.contains(lower_case(text_member(measurement, "unit"))))
      return measurement;
  }
  return Json::Value::nullSingleton();
}

std::string outcome_of_result(const Json::Value& result) {
  std::string outcome = text_member(member(result, "tunewright"), "status");
  if (outcome.empty()) outcome = text_member(result, "invalidity");
  if (outcome.empty()) throw InputError("this result has no 'invalidity'");
  if (outcome != "correct") return outcome;
  const Json::Value &correctness = result["correctness"],
                    &time = member(time_measurement(result), "value");
  if (time.isString() && !number_in(time)) return time.asString();
  return number_in(correctness) == 0.0 || correctness == false ? "wrong_result" : "ok";
}

RecordedSweep::Row row_of_result(const Json::Value& result, const std::string& file_unit) {
  const Json::Value &ours = member(result, "tunewright"), &time = time_measurement(result);
  const std::string own_unit = text_member(time, "unit");
  RecordedSweep::Row row{
      .message = text_member(ours, "message"),
      .cold_cache = member(ours, "cache") == "cold",
      .throttled = member(ours, "throttled") == true,
      .conditions = {number_in(member(ours, "clock_ratio")), member(ours, "gate_dropped") == true}};
  if (own_unit.empty() && file_unit.empty() && outcome_of_result(result) != "ok") return row;
  if (const Json::Value& samples = member(member(result, "times"), "runtimes"); !samples.empty()) {
    row.samples_ms =
        recorded_samples(samples, milliseconds_in(file_unit.empty() ? own_unit : file_unit));
  }
  if (const double value = number_in(member(time, "value")).value_or(NAN); std::isfinite(value)) {
    row.time_ms = value * milliseconds_in(own_unit.empty() ? file_unit : own_unit);
  } else if (!row.samples_ms.empty()) {
    row.time_ms = std::reduce(row.samples_ms.begin(), row.samples_ms.end()) /
                  static_cast<double>(row.samples_ms.size());
  }
  return row;
}

}  // namespace

void read_t4_results(const JsonFile& json, SweepBuilder& builder) {
  const Json::Value& metadata = member(json.root(), "metadata");
  if (member(metadata, "autotuner") == "Tunewright") builder.trust_types();
  const auto add = [&](const Json::Value& result, const NamedValues& configuration) {
    const Json::Value& ours = member(result, "tunewright");
    SweepSubject subject{text_member(ours, "kernel"),
                         text_member(ours.isObject() ? ours : metadata, "device"),
                         members_in_written_order(member(ours, "workload"))};
    add_json_entry(builder, subject, configuration, outcome_of_result(result),
                   row_of_result(result, text_member(metadata, "timeunit")));
  };
  builder.warn(json.for_each_entry([&](const Json::Value& result) {
    const NamedValues configuration = members_in_written_order(member(result, "configuration"));
    if (configuration.empty()) throw InputError("this result has no 'configuration'");
    add(result, configuration);
  }));
  for (const Json::Value& result : member(metadata, "baselines")) {
    if (member(result, "tunewright").isObject()) add(result, {});
  }
}

}  // namespace tunewright::inline interchange
