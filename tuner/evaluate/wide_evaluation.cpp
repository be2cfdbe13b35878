#include "tuner/evaluate/wide_evaluation.h"

#include <algorithm>
#include <set>

#include "tuner/device/bind.h"
#include "tuner/device/entry_point.h"

namespace tunewright::inline evaluate {

std::vector<Configuration> draw_configurations(const Space& space, std::uint64_t seed) {
  constexpr std::size_t kEvaluated = 1000, kShuffled = 16;
  std::vector<Point> points;
  std::set<Point> seen;
  const auto add = [&](Point point) {
    if (seen.insert(point).second) points.push_back(point);
  };
  const std::optional<std::vector<Point>> all = space.list(kEvaluated);
  for (std::size_t draw = 0; draw < (all ? kShuffled : kEvaluated); ++draw) {
    const std::optional<Point> point = space.sample(seed, draw);
    if (!point) break;
    add(*point);
  }
  if (all) std::ranges::for_each(*all, add);
  std::vector<Configuration> configurations;
  configurations.reserve(points.size());
  for (const Point point : points) configurations.push_back(space.configuration(point));
  return configurations;
}

void evaluate_widely(const Spec& spec, const NamedValues& device, std::uint64_t seed) {
  for (const WorkloadGroup& group : group_workloads(spec, device)) {
    for (const Configuration& configuration :
         draw_configurations(Space(spec, group.workloads, device), seed)) {
      for (const Workload& workload : group.workloads) {
        const Bindings bindings = spec.bind(configuration, workload, device);
        variant_entry(spec, bindings);
        bind_launch(spec, spec.launch, bindings);
        bind_arguments(spec, bindings);
      }
    }
  }
}

}  // namespace tunewright::inline evaluate
