#include "tuner/tunings/fallback_cost.h"

#include <algorithm>

#include "tuner/evaluate/spans.h"
#include "tuner/tunings/query.h"

namespace tunewright::inline tuning {
namespace {

using Entries = std::vector<const CacheEntry*>;

// The order in which a look-up prefers them: the nearer, then the earlier entry. With none, a part
// of the cache that rules the default out does so for the whole.
auto preference_of(const KernelDefinition& kernel, const Answer& answer, const NamedValues& asked) {
  const double distance =
      answer.entry ? distance_between(kernel, answer.entry->workload, asked) : 1;
  return std::tuple(!answer.entry, answer.match != tunings::Match::unsupported, distance,
                    answer.entry ? answer.entry->workload : NamedValues());
}

// What each entry's workload gets from all the others. A cache for each would be quadratic. But any
// other entry differs from it in some bit of its position, so it is enough to ask the halves that
// each bit makes, and to take the best answer.
std::vector<Answer> ask_the_others(const KernelDefinition& kernel, const CachedDevice& device,
                                   const Entries& entries) {
  std::vector<Answer> answers(entries.size());
  for (std::size_t bit = 1; bit < entries.size(); bit *= 2) {
    for (const std::size_t side : {std::size_t{0}, bit}) {
      TuningCache half{{device}, {{kernel}}};
      for (std::size_t i = 0; i < entries.size(); ++i) {
        if ((i & bit) == side) half.kernels[0].entries.push_back(*entries[i]);
      }
      const KernelQueries queries(std::move(half), kernel.name, device);
      for (std::size_t i = 0; i < entries.size(); ++i) {
        if ((i & bit) == side) continue;
        const NamedValues& workload = entries[i]->workload;
        Answer answer = queries.ask(workload);
        if (bit == 1 ||
            preference_of(kernel, answer, workload) < preference_of(kernel, answers[i], workload))
          answers[i] = std::move(answer);
      }
    }
  }
  return answers;
}

FallbackCost cost_of(const EntryKey& key, const CacheEntry& entry, const Answer& answer,
                     const std::vector<Standing>& standings) {
  FallbackCost cost{.key = key, .parameters = answer.parameters};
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
  if (winners.standings.empty()) return costs;
  for (const CachedKernel& kernel : winners.cache.kernels) {
    for (const auto& [group, entries] : group_by_exact_axes(kernel)) {
      if (entries.size() < 2) continue;
      const std::vector<Answer> answers =
          ask_the_others(kernel.definition, device_of(winners.cache, *entries[0]), entries);
      for (std::size_t i = 0; i < entries.size(); ++i) {
        const EntryKey key{group.kernel, group.device, entries[i]->workload};
        if (const auto known = winners.standings.find(key); known != winners.standings.end())
          costs.push_back(cost_of(key, *entries[i], answers[i], known->second));
      }
    }
  }
  std::ranges::sort(costs, std::less(), &FallbackCost::key);
  return costs;
}

}  // namespace tunewright::inline tuning
