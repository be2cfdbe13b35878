#include <algorithm>
#include <set>

#include "tuner/space/component.h"

namespace tunewright::inline space {
namespace {

// Takes the constraints one by one, each time that with the fewest combinations of new parameters
// among those that share one with the component. So constraints prune early and are soon forgotten,
// in whatever order the spec has them.
class Splitter {
 public:
  Splitter(const Spec& spec, std::span<const Bindings> contexts,
           std::span<const std::uint64_t> strides)
      : spec_(spec), contexts_(contexts), strides_(strides), placed_(strides.size()) {
    for (std::size_t i = 0; i < placed_.size(); ++i) placed_[i] = choices(i) == 1;
  }

  std::vector<Component> split(std::vector<const Expression*> waiting) {
    std::vector<Component> components;
    while (!waiting.empty()) {
      std::vector<Level> levels;
      Circuit circuit(spec_.parameters);
      const auto cost = [&](const Expression* constraint) {
        return std::pair(!reads_any(*constraint, levels), new_combinations(*constraint));
      };
      do {
        const auto next = std::ranges::min_element(waiting, {}, cost);
        if (!levels.empty() && !reads_any(**next, levels)) break;
        add(**next, levels, circuit);
        waiting.erase(next);
      } while (!waiting.empty());
      components.emplace_back(std::move(levels), std::move(circuit), whole_box(spec_));
    }
    for (std::size_t i = 0; i < placed_.size(); ++i) {
      if (placed_[i]) continue;
      components.emplace_back(std::vector<Level>{{i, strides_[i]}}, Circuit(spec_.parameters),
                              whole_box(spec_));
    }
    return components;
  }

 private:
  std::size_t choices(std::size_t slot) const { return spec_.parameters[slot].values.size(); }
  bool is_new(std::size_t slot) const { return slot < placed_.size() && !placed_[slot]; }

  static bool reads_any(const Expression& constraint, const std::vector<Level>& levels) {
    return std::ranges::any_of(
        levels, [&](const Level& level) { return constraint.reads(level.parameter); });
  }

  std::uint64_t new_combinations(const Expression& constraint) const {
    std::uint64_t product = 1;
    for (const auto& [slot, name] : constraint.variables()) {
      if (is_new(slot)) product *= choices(slot);
    }
    return product;
  }

  void add(const Expression& constraint, std::vector<Level>& levels, Circuit& circuit) {
    for (const auto& [slot, name] : constraint.variables()) {
      if (!is_new(slot)) continue;
      placed_[slot] = true;
      levels.push_back({slot, strides_[slot]});
    }
    std::set<std::vector<Value>> seen;
    for (const Bindings& context : contexts_) {
      std::vector<Value> read;
      for (const auto& [slot, name] : constraint.variables()) read.push_back(context[slot]);
      if (seen.insert(std::move(read)).second) circuit.add(constraint, context);
    }
  }

  const Spec& spec_;
  std::span<const Bindings> contexts_;
  std::span<const std::uint64_t> strides_;
  std::vector<bool> placed_;
};

}  // namespace

Box whole_box(const Spec& spec) {
  Box box;
  for (const Parameter& parameter : spec.parameters) {
    box.push_back({0, static_cast<std::uint32_t>(parameter.values.size() - 1)});
  }
  return box;
}

std::vector<Component> split_into_components(const Spec& spec,
                                             std::span<const Expression* const> constraints,
                                             std::span<const Bindings> contexts,
                                             std::span<const std::uint64_t> strides) {
  return Splitter(spec, contexts, strides).split({constraints.begin(), constraints.end()});
}

}  // namespace tunewright::inline space
