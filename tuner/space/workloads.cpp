#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "tuner/space/component.h"
#include "tuner/space/space.h"

namespace tunewright::inline space {

// Counts the points that lie in at least one of a spec's spaces.
class Space::Union {
 public:
  explicit Union(std::vector<Space> spaces)
      : spaces_(std::move(spaces)),
        steps_(std::max(kPatientSteps / spaces_.size(), Component::kQuickSteps)) {
    for (const Space& space : spaces_) {
      std::vector<Diagram>& parts = diagrams_.emplace_back();
      for (Component& part : space.components())
        parts.push_back(part.walk_whole({.steps = steps_}));
      std::vector<const Diagram*> pointers;
      pointers.reserve(parts.size());
      for (const Diagram& part : parts) pointers.push_back(&part);
      space.report_errors(pointers);
    }
  }

  SpaceSize size() {
    Places start;
    bool complete = true;
    for (std::size_t i = 0; i < spaces_.size(); ++i) {
      const auto is_empty = [](const Diagram& part) { return part.complete && part.found == 0; };
      if (std::ranges::any_of(diagrams_[i], is_empty)) continue;
      complete &= std::ranges::all_of(diagrams_[i], &Diagram::complete);
      start.emplace_back(i, Diagram::kEnd);
    }
    if (complete) {
      const std::uint64_t valid = paths(0, 0, start);
      if (work_ <= kPatientSteps) return {valid};
    }
    return {estimate(start), true};
  }

 private:
  static constexpr std::uint64_t kPatientSteps = 10 * Component::kQuickSteps;

  // The spaces that allow the values so far, each with its state.
  using Places = std::vector<std::pair<std::size_t, Diagram::StateIndex>>;

  // Follows all diagrams at once. They have the same levels.
  std::uint64_t paths(std::size_t part, std::size_t depth, Places places) {
    if (places.empty() || work_ > kPatientSteps) return 0;
    if (part == diagrams_[0].size()) return 1;
    if (depth == diagrams_[0][part].levels.size()) return paths(part + 1, 0, std::move(places));
    if (depth == 0) {
      for (auto& [space, state] : places) state = diagrams_[space][part].root;
    }
    if (places.size() == 1) {
      const auto [space, state] = places[0];
      return diagrams_[space][part].states[state].paths * paths(part + 1, 0, places);
    }
    const auto [known, is_new] = known_.try_emplace({part, places});
    if (!is_new) return known->second;

    std::set<std::uint32_t> cuts;
    for (const auto& [space, state] : places) {
      for (const auto& [run, to] : diagrams_[space][part].edges_of(state)) {
        cuts.insert({run.first, run.last + 1});
      }
    }
    for (auto cut = cuts.begin(), next = std::next(cut); next != cuts.end(); cut = next++) {
      known->second += (*next - *cut) * paths(part, depth + 1, follow(part, places, *cut));
    }
    return known->second;
  }

  Places follow(std::size_t part, const Places& places, std::uint32_t position) {
    work_ += places.size();
    Places next;
    for (const auto& [space, state] : places) {
      const auto edges = diagrams_[space][part].edges_of(state);
      const auto edge = std::ranges::partition_point(
          edges, [&](const Diagram::Edge& e) { return e.run.last < position; });
      if (edge != edges.end() && edge->run.first <= position) next.emplace_back(space, edge->to);
    }
    return next;
  }

  // Each space adds its size, times the share of its samples that no earlier space has.
  std::uint64_t estimate(const Places& places) const {
    const std::uint64_t draws = std::max<std::size_t>(400 / places.size(), 10);
    double total = 0;
    for (const auto& [i, state] : places) {
      double size = 1, added = 0;
      for (std::size_t j = 0; j < diagrams_[i].size(); ++j) {
        const Diagram& part = diagrams_[i][j];
        const double guess = part.complete ? 0 : spaces_[i].components()[j].estimate_count(steps_);
        size *= std::max(guess, static_cast<double>(part.found));
      }
      for (std::uint64_t draw = 0; total > 0 && size > 0 && draw < draws; ++draw) {
        const std::optional<Point> point = spaces_[i].sample(0, draw);
        const auto has_point = [&](const Space& other) { return !point || other.contains(*point); };
        if (std::ranges::none_of(std::span(spaces_).first(i), has_point)) ++added;
      }
      total += total > 0 ? size * added / static_cast<double>(draws) : size;
    }
    return std::llround(std::min(total, static_cast<double>(spaces_[0].cartesian_size())));
  }

  std::vector<Space> spaces_;
  std::uint64_t steps_;  // for each component
  std::vector<std::vector<Diagram>> diagrams_;
  std::map<std::pair<std::size_t, Places>, std::uint64_t> known_;
  std::uint64_t work_ = 0;
};

std::vector<WorkloadGroup> group_workloads(const Spec& spec, const NamedValues& device) {
  std::vector<WorkloadGroup> groups;
  std::map<NamedValues, std::size_t> positions;
  for (const Workload& workload : spec.workloads) {
    if (spec.unmet_requirement(workload, device) != nullptr) continue;
    NamedValues key;
    for (std::size_t i = 0; i < spec.axes.size(); ++i) {
      if (spec.axes[i].match != Match::scored) key.emplace_back(spec.axes[i].name, workload[i]);
    }
    const auto [position, is_new] = positions.emplace(key, groups.size());
    if (is_new) groups.push_back({std::move(key)});
    groups[position->second].workloads.push_back(workload);
  }
  return groups;
}

SpaceSize count_valid_anywhere(const Spec& spec, const NamedValues& device) {
  // Workloads that agree on all that the constraints read have the same space.
  std::set<Workload> distinct;
  std::vector<Space> spaces;
  for (const Workload& workload : spec.workloads) {
    if (spec.unmet_requirement(workload, device) != nullptr) continue;
    Workload read;
    for (std::size_t i = 0; i < workload.size(); ++i) {
      const auto reads_axis = [&](const Expression& e) { return e.reads(spec.axis_slot(i)); };
      if (std::ranges::any_of(spec.constraints, reads_axis)) read.push_back(workload[i]);
    }
    if (distinct.insert(read).second)
      spaces.emplace_back(spec, std::vector<Workload>{workload}, device);
  }
  return spaces.empty() ? SpaceSize() : Space::Union(std::move(spaces)).size();
}

}  // namespace tunewright::inline space
