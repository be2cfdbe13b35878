#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "tuner/space/circuit.h"

namespace tunewright::inline space {

// A parameter's place in a walk.
struct Level {
  std::size_t parameter;
  std::uint64_t stride;
};

// A number that depends on nothing but the arguments.
std::uint64_t scramble(std::uint64_t stream, std::uint64_t a, std::uint64_t b = 0);

// The valid combinations of some parameters, as paths through one layer of states for each.
// Combinations that leave the constraints the same work to do share a state, so a few thousand
// states may hold 10^12 paths. A combination's offset is its share of a point.
struct Diagram {
  using StateIndex = std::uint32_t;
  static constexpr StateIndex kDead = 0, kEnd = 1;

  struct Edge {
    Run run;
    StateIndex to;
  };

  struct State {
    std::uint64_t paths = 0;
    std::uint32_t first_edge = 0;
    std::uint32_t edge_count = 0;
  };

  std::span<const Edge> edges_of(StateIndex state) const {
    return std::span(edges).subspan(states[state].first_edge, states[state].edge_count);
  }

  // For a complete diagram; `draw` needs a path.
  std::vector<std::uint64_t> offsets() const;
  std::uint64_t draw(std::uint64_t stream) const;

  std::span<const Level> levels;
  std::vector<State> states{{0}, {1}};
  std::vector<Edge> edges;
  StateIndex root = kDead;

  bool complete = false;  // else the walk reached a limit, and only what follows holds
  std::uint64_t found = 0;
  std::uint64_t steps = 0;
  std::optional<std::uint64_t> first;      // the offset found first
  std::optional<std::uint64_t> undecided;  // one at which a constraint is an error
};

struct WalkLimits {
  std::uint64_t found = UINT64_MAX;
  std::uint64_t steps = UINT64_MAX;
};

// Walks the circuit's box, which no constraint may have ruled out. An error rules nothing out.
Diagram walk(Circuit& circuit, std::span<const Level> levels, WalkLimits limits);

// The parameter's values that the circuit cannot rule out yet. Adds its work to `steps`.
std::vector<Run> surviving_runs(Circuit& circuit, std::size_t parameter, std::uint64_t& steps);

}  // namespace tunewright::inline space
