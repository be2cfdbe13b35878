#include <cmath>

#include "tuner/interchange/sweep_builder.h"
#include "tuner/support/errors.h"
#include "tuner/support/json_file.h"

namespace tunewright::inline interchange {
namespace {

// 4096.0 and 4096 are one workload.
Value extent_of(const Json::Value& size) {
  const Json::Value number = number_in(size).value_or(NAN);
  return number.isInt64() ? Value(number.asInt64()) : recorded_json_value(size);
}

NamedValues problem_size_as_workload(const Json::Value& size) {
  if (number_in(size)) return {{kProblemSizeAxes[0], extent_of(size)}};
  NamedValues workload;
  for (Json::ArrayIndex i = 0; size.isArray() && i < size.size() && i < kProblemSizeAxes.size();
       ++i) {
    workload.emplace_back(kProblemSizeAxes[i], extent_of(size[i]));
  }
  return workload;
}

// A failure's name stands under `__error__`, or before version 1.5 in place of the objective.
std::string outcome_of_entry(const Json::Value& entry, const std::string& objective) {
  for (const std::string& key : {std::string("__error__"), objective, std::string("time")}) {
    if (entry[key].isString() && !number_in(entry[key])) return entry[key].asString();
  }
  return "ok";
}

}  // namespace

void read_kernel_tuner_cache(const JsonFile& json, SweepBuilder& builder) {
  const Json::Value& root = json.root();
  const SweepSubject subject{text_member(root, "kernel_name"), text_member(root, "device_name"),
                             problem_size_as_workload(member(root, "problem_size"))};
  const Json::Value& names = member(root, "tune_params_keys");
  const std::string objective = text_member(root, "objective");
  builder.warn(json.for_each_entry([&](const Json::Value& entry) {
    if (names.empty()) throw InputError("the cache lists no parameters under 'tune_params_keys'");
    NamedValues configuration;
    for (const Json::Value& name : names) {
      if (!name.isString()) throw InputError("'tune_params_keys' must be a list of names");
      if (!entry.isObject() || !entry.isMember(name.asString())) {
        throw InputError("this entry lacks the parameter '" + name.asString() + "'");
      }
      configuration.emplace_back(name.asString(), recorded_json_value(entry[name.asString()]));
    }
    const RecordedSweep::Row row{.time_ms = number_in(entry["time"]),
                                 .samples_ms = recorded_samples(entry["times"])};
    add_json_entry(builder, subject, configuration, outcome_of_entry(entry, objective), row);
  }));
}

}  // namespace tunewright::inline interchange
