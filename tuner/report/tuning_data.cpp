#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "tuner/report/failure_groups.h"
#include "tuner/report/influence.h"
#include "tuner/report/page.h"
#include "tuner/report/units.h"
#include "tuner/support/json.h"

namespace tunewright::inline report {
namespace {

using SweepTrials = std::vector<const Trial*>;

// Workloads are ordered by their values, so that sizes ascend.
struct KernelResults {
  std::map<std::pair<NamedValues, std::string>, SweepTrials> sweeps;
  std::map<std::pair<NamedValues, DeviceModel>, const Decision*> decisions;
  FailureGroups failures;
  std::string baseline = "baseline";
  bool has_baseline = false;

  std::string describe(const std::optional<NamedValues>& configuration) const {
    return describe_parameters(configuration, baseline);
  }
};

bool has_time(const Trial* trial) { return trial->time_ms.value_or(0) > 0; }

// After a change to the source, a configuration is tried again. Only its last trial counts.
SweepTrials latest_trials(const SweepTrials& trials) {
  std::map<std::optional<NamedValues>, const Trial*> latest;
  for (const Trial* trial : trials) latest[trial->configuration] = trial;
  SweepTrials kept = trials;
  std::erase_if(kept, [&](const Trial* trial) { return latest[trial->configuration] != trial; });
  return kept;
}

Json::Value parameter_to_json(const std::string& name, const SweepTrials& trials) {
  const auto value_in = [&](const Trial* trial) {
    const Value* value = find_value(*trial->configuration, name);
    return value != nullptr ? *value : Value(std::string("(none)"));
  };
  std::map<Value, std::size_t> numbers;
  for (const Trial* trial : trials) numbers[value_in(trial)];
  Json::Value json;
  json["name"] = name;
  for (auto& [value, number] : numbers) {
    number = json["values"].size();
    json["values"].append(to_text(value));
  }
  std::vector<std::size_t> choices, timed_choices;
  std::vector<double> times;
  for (const Trial* trial : trials) {
    choices.push_back(numbers[value_in(trial)]);
    if (!has_time(trial)) continue;
    timed_choices.push_back(choices.back());
    times.push_back(*trial->time_ms);
  }
  const Influence influence = influence_of(timed_choices, times);
  json["choices"] = fmt::format("{}", fmt::join(choices, ","));
  json["share"] = influence.share;
  json["worst_cost"] = influence.worst_cost;
  return json;
}

// By columns, each one string, since an imported sweep may have a million trials.
Json::Value sweep_to_json(SweepTrials trials) {
  std::erase_if(trials, [](const Trial* trial) { return !trial->configuration; });
  std::set<std::string> names;
  std::vector<std::string> times;
  for (const Trial* trial : trials) {
    for (const auto& parameter : *trial->configuration) names.insert(parameter.first);
    times.push_back(has_time(trial) ? fmt::format("{:.5g}", *trial->time_ms) : "");
  }
  Json::Value json;
  json["trials"] = trials.size();
  json["times_ms"] = fmt::format("{}", fmt::join(times, ","));
  json["parameters"] = Json::arrayValue;
  for (const std::string& name : names) json["parameters"].append(parameter_to_json(name, trials));
  return json;
}

// Each as its configuration, time, registers and spilled bytes.
Json::Value fastest_variants(std::vector<Standing> standings, const KernelResults& results) {
  constexpr std::size_t kMostVariants = 1000;
  std::erase_if(standings, [](const Standing& standing) { return !standing.time_ms; });
  std::ranges::stable_sort(standings, {}, &Standing::time_ms);
  standings.resize(std::min(standings.size(), kMostVariants));
  Json::Value json(Json::arrayValue);
  for (const Standing& standing : standings) {
    Json::Value& row = json.append(Json::arrayValue);
    row.append(results.describe(standing.configuration));
    row.append(*standing.time_ms);
    row.append(standing.registers);
    row.append(standing.spill_bytes);
  }
  return json;
}

Json::Value decided_winner(const Decision& decision, const std::string& device,
                           const KernelResults& results) {
  Json::Value json;
  json["workload"] = to_text(decision.workload);
  json["device"] = device;
  json["confirmed"] = true;
  json["warnings"] = json_array(decision.warnings);
  if (!decision.winner) return json;
  json["best"] = results.describe(decision.winner->parameters);
  json["variants"] = fastest_variants(decision.standings, results);
  json["best_ms"] = decision.winner->best_ms;
  json["default_ms"] = or_null(decision.winner->default_ms);
  return json;
}

// For an imported or unfinished sweep.
Json::Value fastest_trial(SweepTrials trials, const Json::Value& sweep,
                          const KernelResults& results) {
  Json::Value json;
  json["workload"] = sweep["workload"];
  json["device"] = sweep["device"];
  json["confirmed"] = false;
  json["warnings"] = Json::arrayValue;
  std::erase_if(trials, std::not_fn(has_time));
  if (trials.empty()) return json;
  const Trial* best = std::ranges::min(trials, {}, &Trial::time_ms);
  json["best"] = results.describe(best->configuration);
  json["best_ms"] = *best->time_ms;
  return json;
}

// A decision's workload lacks the scored axes of its trials.
bool covers(const NamedValues& decided, const NamedValues& tried) {
  return std::ranges::all_of(decided, [&](const auto& axis) {
    const Value* value = find_value(tried, axis.first);
    return value != nullptr && *value == axis.second;
  });
}

Json::Value kernel_to_json(const std::string& name, KernelResults& results) {
  Json::Value json;
  json["name"] = name;
  json["incumbent"] = results.has_baseline ? results.baseline : "the default";
  json["winners"] = json["sweeps"] = Json::arrayValue;
  std::map<std::string, std::set<DeviceModel>> models;
  for (const auto& [key, decision] : results.decisions) models[key.second.name].insert(key.second);
  for (const auto& [key, decision] : results.decisions) {
    const DeviceModel& model = key.second;
    std::string device = model.name;
    if (models[device].size() > 1) {
      device += fmt::format(" ({} multiprocessors, {} MiB)", model.multiprocessors,
                            model.memory_bytes >> 20);
    }
    json["winners"].append(decided_winner(*decision, device, results));
    for (const auto& [configuration, status, message] : decision->rejected) {
      results.failures.add(status, message,
                           fmt::format("{}, a finalist for {} on {}", to_text(configuration),
                                       to_text(key.first), device));
    }
  }

  for (const auto& [key, all_trials] : results.sweeps) {
    const auto& [workload, device] = key;
    const SweepTrials trials = latest_trials(all_trials);
    for (const Trial* trial : trials) {
      if (trial->status == Status::ok) continue;
      results.failures.add(
          trial->status, trial->message,
          fmt::format("{}{} on {}", results.describe(trial->configuration),
                      workload.empty() ? "" : ", for " + to_text(workload), device));
    }
    const Json::ArrayIndex number = json["sweeps"].size();
    Json::Value& sweep = json["sweeps"].append(sweep_to_json(trials));
    sweep["workload"] = to_text(workload);
    sweep["device"] = device;
    const auto decided =
        std::ranges::find_if(results.decisions, [&, &tried = key](const auto& entry) {
          return entry.first.second.name == tried.second && covers(entry.first.first, tried.first);
        });
    Json::Value& winner =
        decided == results.decisions.end()
            ? json["winners"].append(fastest_trial(trials, sweep, results))
            : json["winners"][static_cast<int>(std::distance(results.decisions.begin(), decided))];
    winner["sweeps"].append(number);
  }
  json["failures"] = results.failures.to_list();
  return json;
}

}  // namespace

Json::Value tuning_page_data(const std::vector<Database::TrialOnDevice>& trials,
                             const std::vector<Database::DatedDecision>& decisions,
                             const std::map<std::string, SpecRecord>& specs) {
  std::map<std::string, KernelResults> kernels;
  for (const auto& row : trials) {
    kernels[row.trial.kernel].sweeps[{row.trial.workload, row.device}].push_back(&row.trial);
  }
  for (const auto& row : decisions) {
    kernels[row.definition.name].decisions[{row.decision.workload, row.device.model}] =
        &row.decision;
    kernels[row.definition.name].has_baseline = row.definition.has_baseline;
  }
  Json::Value json;
  for (auto& [name, results] : kernels) {
    const auto spec = specs.find(name);
    if (spec != specs.end() && !spec->second.baseline.empty())
      results.baseline = spec->second.baseline;
    json.append(kernel_to_json(name, results));
  }
  return json;
}

}  // namespace tunewright::inline report
