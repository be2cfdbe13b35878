#include "tuner/tune/cross_timing.h"

#include <fmt/core.h>

#include <algorithm>

#include "tuner/evaluate/race.h"
#include "tuner/evaluate/spans.h"

namespace tunewright::inline tune {
namespace {

Failure failure_of(const KernelDefinition& kernel, CacheEntry entry, const Decision& decision,
                   const Reply& reply, const std::string& who) {
  entry.workload = decision.workload;
  entry.best_ms = 0;
  entry.default_ms.reset();
  entry.span = point_span(kernel, decision.workload);
  return {
      std::move(entry),
      fmt::format("{} failed at {} ({})", who, to_text(decision.workload), name_of(reply.status)),
      false, reply.status == Status::wrong_result || reply.status == Status::crashed};
}

}  // namespace

std::vector<CacheEntry> untimed_winners(const Task& task, const Decision& decision,
                                        std::vector<CacheEntry> winners) {
  std::erase_if(winners, [&](const CacheEntry& entry) {
    const std::optional<Point> point = task.space.find(values_of(*entry.parameters));
    return !decision.winner || !point || !task.space.contains(*point) ||
           std::ranges::count(decision.standings, entry.parameters, &Standing::configuration) != 0;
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
        decision.standings.push_back(
            {evaluator->parameters_of(*field[i]), own_ms * seconds[i] / seconds.back()});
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
      decision.standings.push_back({entry.parameters});
      std::erase(field, faulty);
    }
  }
  for (const Workload& workload : task.group.workloads) evaluator->release(lane, workload);
}

}  // namespace tunewright::inline tune
