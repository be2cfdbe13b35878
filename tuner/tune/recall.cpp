#include "tuner/tune/recall.h"

#include <algorithm>
#include <limits>
#include <map>

#include "tuner/tune/warm_start.h"

namespace tunewright::inline tune {
namespace {

struct StoredPoint {
  Point point;
  const Database::Outcome* outcome;
};

// Those that the spec still allows, the fastest first.
std::vector<StoredPoint> still_in_space(const std::vector<Database::Outcome>& outcomes,
                                        const Spec& spec, const Space& space) {
  std::vector<StoredPoint> found;
  for (const Database::Outcome& outcome : outcomes) {
    Configuration configuration;
    for (const Parameter& parameter : spec.parameters) {
      const Value* value = find_value(outcome.configuration, parameter.name);
      if (value != nullptr) configuration.push_back(*value);
    }
    if (configuration.size() != spec.parameters.size()) continue;
    if (const auto point = space.find_valid(configuration)) found.push_back({*point, &outcome});
  }
  std::ranges::stable_sort(found, {}, [](const StoredPoint& stored) {
    return stored.outcome->time_ms.value_or(std::numeric_limits<double>::max());
  });
  return found;
}

}  // namespace

Recollection recall_all(const VariantEvaluator& evaluator, const Space& space, Database& database) {
  const auto outcomes = database.outcomes(evaluator.context(evaluator.group().workloads[0]));
  Recollection recalled;
  for (const StoredPoint& stored : still_in_space(outcomes, evaluator.target().spec, space)) {
    recalled.stored.push_back(stored.point);
  }
  return recalled;
}

Recollection recall_and_sort_out(VariantEvaluator& evaluator, const Space& space,
                                 Database& database) {
  const Workload& workload = evaluator.group().workloads[0];
  std::vector<Database::Outcome> outcomes = database.outcomes(evaluator.context(workload));
  const std::vector<StoredPoint> points = still_in_space(outcomes, evaluator.target().spec, space);

  std::map<std::int64_t, bool> holds;  // by run
  std::vector<const Database::Outcome*> probed;
  std::vector<Configuration> configurations;
  for (const auto& [point, outcome] : points) {
    if (!holds.try_emplace(outcome->run).second) continue;
    probed.push_back(outcome);
    configurations.push_back(space.configuration(point));
  }
  if (!probed.empty()) {
    const std::vector<Contender> probes = evaluator.submit(configurations);
    for (std::size_t i = 0; i < probes.size(); ++i) {
      evaluator.await_builds(probes[i]);
      holds[probed[i]->run] = evaluator.trial_key(probes[i], workload) == probed[i]->key;
    }
  }

  Recollection recalled;
  for (const auto& [point, outcome] : points) {
    if (holds[outcome->run]) recalled.stored.push_back(point);
  }
  std::erase_if(outcomes, [&](const Database::Outcome& outcome) { return holds[outcome.run]; });
  recalled.stale = timings_of(outcomes);
  return recalled;
}

}  // namespace tunewright::inline tune
