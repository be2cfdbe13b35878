#include "tuner/tune/past_failures.h"

#include <algorithm>
#include <ranges>

namespace tunewright::inline tune {
namespace {

std::optional<Workload> moved_to(const Spec& spec, Workload workload, const NamedValues& place) {
  for (std::size_t i = 0; i < workload.size(); ++i) {
    const Axis& axis = spec.axes[i];
    const Value* value = find_value(place, axis.name);
    if (value == nullptr || axis.match == Match::scored || *value == workload[i]) continue;
    if (axis.match == Match::exact || axis.compiled_in || value->index() != workload[i].index())
      return std::nullopt;
    workload[i] = *value;
  }
  return workload;
}

}  // namespace

PastFailures::PastFailures(Database& database, const std::string& kernel,
                           const DeviceModel& device) {
  for (auto& [date, model, trial] : database.failed_trials()) {
    const bool is_wrong = trial.status == Status::wrong_result || trial.status == Status::crashed;
    if (is_wrong && trial.kernel == kernel && model.architecture == device.architecture)
      places_.push_back({std::move(trial.configuration), std::move(trial.workload)});
  }
  for (const Database::DatedDecision& dated : database.decisions_on(kernel)) {
    for (const auto& [record, reason, of_default, is_wrong_result] : dated.decision.failures) {
      if (record.device.architecture == device.architecture)
        places_.push_back({record.parameters, record.workload, of_default});
    }
  }
}

std::set<Workload> PastFailures::near(const Spec& spec, const Workload& tuned,
                                      const std::optional<NamedValues>& parameters,
                                      bool or_default) const {
  constexpr std::size_t kMost = 32;
  std::set<Workload> workloads;
  for (const Place& place : std::views::reverse(places_)) {
    const bool is_same = parameters && place.parameters
                             ? std::ranges::is_permutation(*parameters, *place.parameters)
                             : parameters == place.parameters;
    if (!is_same && !(or_default && place.of_default)) continue;
    const std::optional<Workload> workload = moved_to(spec, tuned, place.workload);
    if (workload && workload != tuned && workloads.size() < kMost) workloads.insert(*workload);
  }
  return workloads;
}

}  // namespace tunewright::inline tune
