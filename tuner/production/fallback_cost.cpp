#include "tuner/production/fallback_cost.h"

#include <algorithm>

#include "tuner/production/query.h"
#include "tuner/production/spec_fit.h"

namespace tunewright {
namespace {

bool differ_only_in_size(const KernelDefinition& kernel, const CacheEntry& a, const CacheEntry& b) {
  for (std::size_t i = 0; i < kernel.axes.size(); ++i) {
    if (kernel.axes[i].match != "nearest" && a.workload[i] != b.workload[i]) return false;
  }
  return a.device == b.device && a.workload != b.workload;
}

FallbackCost cost_without(const CacheEntry& entry, const TuningCache& others,
                          const std::vector<Standing>& standings) {
  const std::string& kernel = others.kernels[0].definition.name;
  const Answer answer = query(others, kernel, others.devices[0], entry.workload);
  FallbackCost cost{.key = {kernel, entry.device, entry.workload}, .parameters = answer.parameters};
  if (answer.entry) cost.neighbour = answer.entry->workload;
  const auto chosen = std::ranges::find(standings, answer.parameters, &Standing::configuration);
  const auto winner = std::ranges::find(standings, entry.parameters, &Standing::configuration);
  if (chosen == standings.end() || winner == standings.end() || !winner->time_ms) return cost;
  cost.outcome = chosen->time_ms ? FallbackCost::Outcome::measured : FallbackCost::Outcome::fails;
  if (chosen->time_ms) cost.slowdown = std::max(*chosen->time_ms / *winner->time_ms, 1.0);
  return cost;
}

}  // namespace

std::vector<FallbackCost> leave_each_size_out(const Winners& winners) {
  std::vector<FallbackCost> costs;
  for (const auto& [definition, entries] : winners.cache.kernels) {
    for (const CacheEntry& entry : entries) {
      const auto standings =
          winners.standings.find({definition.name, entry.device, entry.workload});
      if (standings == winners.standings.end()) continue;
      TuningCache others{{device_of(winners.cache, entry)}, {{definition}}};
      for (const CacheEntry& other : entries) {
        if (differ_only_in_size(definition, entry, other))
          others.kernels[0].entries.push_back(other);
      }
      if (!others.kernels[0].entries.empty())
        costs.push_back(cost_without(entry, others, standings->second));
    }
  }
  return costs;
}

}  // namespace tunewright
