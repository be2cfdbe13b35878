#include "tuner/report/influence.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace tunewright::inline report {

Influence influence_of(std::span<const std::size_t> choices, std::span<const double> times) {
  struct Group {
    double count = 0;
    double sum = 0;
    double best = INFINITY;
  };
  std::map<std::size_t, Group> groups;
  Group all;
  for (std::size_t i = 0; i < times.size(); ++i) {
    for (Group* group : {&groups[choices[i]], &all}) {
      *group = {group->count + 1, group->sum + std::log(times[i]), std::min(group->best, times[i])};
    }
  }
  Influence influence;
  double total = 0, between = 0;
  for (const double time : times) total += std::pow(std::log(time) - all.sum / all.count, 2);
  for (const auto& [choice, group] : groups) {
    between += group.count * std::pow(group.sum / group.count - all.sum / all.count, 2);
    influence.worst_cost = std::max(influence.worst_cost, group.best / all.best);
  }
  if (groups.size() >= times.size() || total < 1e-18) return influence;
  // Omega squared: a parameter with many values would otherwise explain much by luck.
  const double within = (total - between) / static_cast<double>(times.size() - groups.size());
  influence.share =
      std::max(0.0, (between - static_cast<double>(groups.size() - 1) * within) / (total + within));
  return influence;
}

}  // namespace tunewright::inline report
