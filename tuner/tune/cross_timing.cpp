#include "tuner/tune/cross_timing.h"

#include <fmt/format.h>

#include <algorithm>

#include "tuner/evaluate/race.h"
#include "tuner/evaluate/spans.h"
#include "tuner/tune/record_maker.h"

namespace tunewright::inline tune {
namespace {

Failure failure_of(const KernelDefinition& kernel, CacheEntry entry, const Decision& decision,
                   const Reply& reply, const std::string& who) {
  entry.workload = decision.workload;
  entry.best_ms = 0;
  entry.default_ms.reset();
  entry.span = point_span(kernel, decision.workload);
  return failure_for(std::move(entry), who, decision.workload, reply.status);
}

void put_standing(Decision& decision, Standing standing) {
  standing.is_from_heats = true;
  const auto known =
      std::ranges::find(decision.standings, standing.configuration, &Standing::configuration);
  (known != decision.standings.end() ? *known : decision.standings.emplace_back()) =
      std::move(standing);
}

}  // namespace

std::vector<CacheEntry> untimed_winners(const Task& task, const Decision& decision,
                                        std::vector<CacheEntry> winners) {
  std::erase_if(winners, [&](const CacheEntry& entry) {
    if (!decision.winner || entry.parameters == decision.winner->parameters ||
        !task.space.find_valid(values_of(*entry.parameters)))
      return true;
    const auto known =
        std::ranges::find(decision.standings, entry.parameters, &Standing::configuration);
    // The search's times are too noisy to place a crossover by.
    return known != decision.standings.end() &&
           (!task.target.spec.has_range() || !known->time_ms || known->is_from_heats);
  });
  return winners;
}

void time_other_winners(const KernelDefinition& kernel, const Task& task,
                        const std::vector<CacheEntry>& winners, CompilePool& pool, Lane& lane,
                        const Listener& listener, Decision& decision) {
  const auto own =
      std::ranges::find(decision.standings, decision.winner->parameters, &Standing::configuration);
  if (own == decision.standings.end() || !own->time_ms) return;
  const double own_ms = *own->time_ms;

  // The decision's winner comes last.
  std::vector<CacheEntry> entries = winners;
  entries.push_back(*decision.winner);
  std::vector<Configuration> configurations;
  for (const CacheEntry& entry : entries) {
    if (entry.parameters)
      configurations.push_back(
          task.space.configuration(*task.space.find(values_of(*entry.parameters))));
  }
  const auto evaluator = VariantEvaluator::open(task.target, task.group, pool);
  std::vector<Contender> contenders = evaluator->submit(configurations);
  if (!decision.winner->parameters) contenders.push_back(evaluator->incumbent());

  std::vector<const Contender*> field;
  field.reserve(contenders.size());
  for (const Contender& contender : contenders) field.push_back(&contender);
  while (field.size() > 1) {
    try {
      for (const Contender* contender : field) require_right_results(*evaluator, lane, *contender);
      const std::vector<double> seconds = run_heats(*evaluator, lane, field);
      for (std::size_t i = 0; i + 1 < field.size(); ++i)
        put_standing(decision,
                     standing_of(*evaluator, *field[i], own_ms * seconds[i] / seconds.back()));
      break;
    } catch (const Disqualified& fault) {
      // If it is not among them, it is the default, whose outputs the others are compared with.
      const bool is_in_field = std::ranges::count(field, fault.who) != 0;
      const Contender* faulty = is_in_field ? fault.who : field.back();
      const CacheEntry& entry = entries[faulty - contenders.data()];
      const Failure failure =
          failure_of(kernel, entry, decision, fault.reply, evaluator->describe(*fault.who));
      listener.warn(
          fmt::format("{}: {}: {}", task.target.spec.name, failure.reason, fault.reply.message));
      decision.failures.push_back(failure);
      if (faulty == field.back()) break;
      put_standing(decision, {entry.parameters});
      std::erase(field, faulty);
    }
  }
  for (const Workload& workload : task.group.workloads) evaluator->release(lane, workload);
}

}  // namespace tunewright::inline tune
