#include "tuner/tune/other_workloads.h"

#include <algorithm>

#include "tuner/cache/rules.h"

namespace tunewright::inline tune {

NamedValues OtherWorkloads::exact_axes_of(const NamedValues& workload, bool only_compiled) const {
  NamedValues values;
  for (const CachedAxis& axis : kernel_.axes) {
    if (only_compiled ? axis.compiled_in : axis.match != "nearest")
      values.emplace_back(axis.name, *find_value(workload, axis.name));
  }
  return values;
}

std::vector<PastSweep> OtherWorkloads::sweeps_beside(const VariantEvaluator& evaluator) {
  if (!sweeps_) sweeps_ = past_sweeps(database_, kernel_.name);
  std::vector<PastSweep> others = *sweeps_;
  for (const Workload& workload : evaluator.group().workloads) {
    const std::string own = evaluator.context(workload);
    std::erase_if(others, [&](const PastSweep& sweep) { return sweep.context == own; });
  }
  return others;
}

const std::set<Configuration>& OtherWorkloads::compiled_for(const NamedValues& workload) {
  return compiled_[exact_axes_of(workload, true)];
}

void OtherWorkloads::add_search(const VariantEvaluator& evaluator,
                                const std::vector<Configuration>& tried) {
  compiled_[exact_axes_of(evaluator.group().key, true)].insert(tried.begin(), tried.end());
  if (!sweeps_) return;
  const Target& target = evaluator.target();
  for (const Workload& workload : evaluator.group().workloads) {
    const Database::Context context{evaluator.context(workload), kernel_.name,
                                    target.device.model.name, target.spec.name_workload(workload),
                                    tried.size()};
    std::erase_if(*sweeps_, [&](const PastSweep& sweep) { return sweep.context == context.key; });
    sweeps_->insert(sweeps_->begin(), past_sweep(database_, context));
  }
}

void OtherWorkloads::add_decision(const Decision& decision) {
  auto& by_parameters = winners_[exact_axes_of(decision.workload, false)];
  std::erase_if(by_parameters, [&](const auto& winner) {
    return winner.second.size() == 1 && winner.second.contains(decision.workload);
  });
  for (auto& [parameters, entries] : by_parameters) entries.erase(decision.workload);
  if (decision.winner && decision.winner->parameters)
    by_parameters[*decision.winner->parameters][decision.workload] = *decision.winner;
}

std::vector<CacheEntry> OtherWorkloads::winners_near(const NamedValues& workload) const {
  const auto family = winners_.find(exact_axes_of(workload, false));
  if (family == winners_.end()) return {};
  const auto distance = [&](const CacheEntry& entry) {
    double product = 1;
    for (std::size_t i = 0; i < workload.size(); ++i) {
      if (kernel_.axes[i].match == "nearest")
        product *= tunings::detail::ratio(to_double(entry.workload[i].second),
                                          to_double(workload[i].second));
    }
    return product;
  };
  std::vector<CacheEntry> nearest;
  for (const auto& [parameters, entries] : family->second)
    nearest.push_back(std::ranges::min_element(entries, {}, [&](const auto& entry) {
                        return distance(entry.second);
                      })->second);
  std::ranges::stable_sort(nearest, {}, distance);
  nearest.resize(std::min(nearest.size(), kWinnersOfOtherSizes));
  return nearest;
}

}  // namespace tunewright::inline tune
