#include "tuner/tune/other_workloads.h"

#include <algorithm>

#include "tuner/cache/rules.h"
#include "tuner/evaluate/spans.h"

namespace tunewright::inline tune {

const std::vector<PastSweep>& OtherWorkloads::sweeps() {
  if (!sweeps_) sweeps_ = past_sweeps(database_, kernel_.name);
  return *sweeps_;
}

const std::set<Configuration>& OtherWorkloads::compiled_for(const NamedValues& workload) {
  return compiled_[compiled_axes_of(kernel_, workload)];
}

void OtherWorkloads::add_search(const VariantEvaluator& evaluator,
                                const std::vector<Configuration>& tried) {
  compiled_[compiled_axes_of(kernel_, evaluator.group().key)].insert(tried.begin(), tried.end());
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
  constexpr std::size_t kRunnersUp = 5;
  std::vector<Standing> fastest = decision.standings;
  std::erase_if(fastest, [](const Standing& one) { return !one.time_ms || !one.configuration; });
  std::ranges::stable_sort(fastest, {}, &Standing::time_ms);
  fastest.resize(std::min(fastest.size(), kRunnersUp));
  fastest_[exact_axes_of(kernel_, decision.workload)][decision.workload] = std::move(fastest);

  auto& by_parameters = winners_[exact_axes_of(kernel_, decision.workload)];
  std::erase_if(by_parameters, [&](const auto& winner) {
    return winner.second.size() == 1 && winner.second.contains(decision.workload);
  });
  for (auto& [parameters, entries] : by_parameters) entries.erase(decision.workload);
  if (decision.winner && decision.winner->parameters)
    by_parameters[*decision.winner->parameters][decision.workload] = *decision.winner;
}

std::vector<CacheEntry> OtherWorkloads::winners_near(const NamedValues& workload) const {
  const auto family = winners_.find(exact_axes_of(kernel_, workload));
  if (family == winners_.end()) return {};
  const auto distance = [&](const CacheEntry& entry) {
    return distance_between(kernel_, entry.workload, workload);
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

const OtherWorkloads::Fastest::value_type* OtherWorkloads::nearest_to(
    const NamedValues& workload) const {
  const auto family = fastest_.find(exact_axes_of(kernel_, workload));
  if (family == fastest_.end()) return nullptr;
  const auto& nearest = *std::ranges::min_element(family->second, {}, [&](const auto& other) {
    return other.second.empty() ? HUGE_VAL : distance_between(kernel_, other.first, workload);
  });
  return nearest.second.empty() ? nullptr : &nearest;
}

std::vector<Configuration> OtherWorkloads::shortlist_for(const NamedValues& workload) const {
  std::vector<Configuration> shortlist;
  for (const CacheEntry& entry : winners_near(workload))
    shortlist.push_back(values_of(*entry.parameters));
  if (const auto* nearest = nearest_to(workload)) {
    for (const Standing& standing : nearest->second)
      shortlist.push_back(values_of(*standing.configuration));
  }
  return shortlist;
}

double OtherWorkloads::expected_ms(const NamedValues& workload) const {
  const auto* nearest = nearest_to(workload);
  if (nearest == nullptr) return 0;
  const auto& [other, fastest] = *nearest;
  return *fastest[0].time_ms * growth_from(kernel_, other, workload) /
         growth_from(kernel_, workload, other);
}

}  // namespace tunewright::inline tune
