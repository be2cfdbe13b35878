#pragma once

#include <optional>
#include <vector>

#include "tuner/space/diagram.h"

namespace tunewright::inline space {

// Parameters that constraints tie to each other and to no others. A space is the cross product of
// its components, and a point is the sum of an offset from each. Here an error rules nothing out.
class Component {
 public:
  // Effort is counted in steps, each the judging of one box, so that no answer depends on a clock.
  static constexpr std::uint64_t kQuickSteps = 1'000'000;

  Component(std::vector<Level> levels, Circuit circuit, Box whole)
      : levels_(std::move(levels)), circuit_(std::move(circuit)), whole_(std::move(whole)) {}

  bool has(std::size_t parameter) const;

  // Any valid offset in the box, however long that takes.
  std::optional<std::uint64_t> find(const Box& box);

  // Incomplete if there are more than `limit` offsets, or it takes more than kQuickSteps.
  const Diagram& diagram(std::uint64_t limit = UINT64_MAX);

  Diagram walk_whole(WalkLimits limits);

  std::optional<std::uint64_t> draw(std::uint64_t stream, std::uint64_t number);
  double estimate_count(std::uint64_t steps);

 private:
  struct Probe {
    double weight = 0;  // its mean is the number of valid offsets
    std::uint64_t offset = 0;
  };
  struct Effort {
    std::uint64_t steps = 0;
    std::uint64_t tail = 1;  // the combinations at the end of a probe that are walked in full
  };

  // What a sequence of probes has found.
  struct Pool {
    struct Hit {
      std::uint64_t steps_before;
      double weight_so_far;
      std::uint64_t offset;
    };
    std::uint64_t stream = 0;
    std::uint64_t probes = 0;
    Effort effort;
    std::vector<Hit> hits;
  };

  bool lies_in(const Box& box, std::uint64_t offset) const;
  Diagram walk_box(const Box& box, WalkLimits limits);
  Probe probe(std::uint64_t stream, Effort& effort);
  std::optional<std::uint64_t> draw_by_rejection(std::uint64_t stream);
  std::optional<std::uint64_t> draw_by_probes(std::uint64_t stream, std::uint64_t number);

  std::vector<Level> levels_;
  Circuit circuit_;
  Box whole_;
  std::optional<Diagram> diagram_;
  std::uint64_t diagram_limit_ = 0;
  std::optional<std::uint64_t> last_found_;
  std::optional<Pool> pool_;
};

Box whole_box(const Spec& spec);

// The same components in the same order, whatever the contexts. A parameter with one value is in
// none.
std::vector<Component> split_into_components(const Spec& spec,
                                             std::span<const Expression* const> constraints,
                                             std::span<const Bindings> contexts,
                                             std::span<const std::uint64_t> strides);

}  // namespace tunewright::inline space
