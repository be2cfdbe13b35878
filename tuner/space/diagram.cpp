#include "tuner/space/diagram.h"

#include <xxhash.h>

#include <cmath>
#include <limits>
#include <unordered_map>

#include "tuner/support/interrupt.h"

namespace tunewright::inline space {
namespace {

// Calls `visit` with the circuit narrowed to each part of `run` that survives: a single value, or
// values that no constraint tells apart. Long runs are halved, so that most are never looked at.
template <class Visit>
bool for_each_survivor(Circuit& circuit, std::size_t parameter, Run run, std::uint64_t& steps,
                       const Visit& visit) {
  constexpr std::uint64_t kShortRun = 8;
  if (run.size() == 1 || !circuit.depends_on(parameter)) return visit(run);
  const std::uint64_t part = run.size() <= kShortRun ? 1 : (run.size() + 1) / 2;
  for (std::uint64_t first = run.first; first <= run.last; first += part) {
    const Run half{static_cast<std::uint32_t>(first),
                   static_cast<std::uint32_t>(std::min<std::uint64_t>(first + part - 1, run.last))};
    ++steps;
    if (!circuit.narrow(parameter, half)) continue;
    if (!for_each_survivor(circuit, parameter, half, steps, visit)) return false;
  }
  return true;
}

class Walker {
 public:
  Walker(Circuit& circuit, std::span<const Level> levels, WalkLimits limits)
      : circuit_(circuit), limits_(limits), diagram_{levels} {}

  Diagram run() && {
    diagram_.root = explore(0, 0, 1);
    diagram_.complete = !stopped_;
    return std::move(diagram_);
  }

 private:
  struct LowWord {
    std::size_t operator()(const Circuit::Digest& digest) const noexcept { return digest.first; }
  };

  // `ways` combinations of the earlier levels lead here, of which `offset` is the first.
  Diagram::StateIndex explore(std::size_t depth, std::uint64_t offset, std::uint64_t ways) {
    if (depth == diagram_.levels.size()) {
      if (!diagram_.first) diagram_.first = offset;
      if (!diagram_.undecided && circuit_.has_error()) diagram_.undecided = offset;
      diagram_.found += ways;
      return Diagram::kEnd;
    }
    const Circuit::Digest digest = circuit_.digest(depth);
    if (const auto known = known_.find(digest); known != known_.end()) {
      diagram_.found += ways * diagram_.states[known->second].paths;
      return known->second;
    }
    const Diagram::StateIndex state = expand(depth, offset, ways);
    if (known_.size() == kMostRemembered) known_.clear();
    known_.emplace(digest, state);
    return state;
  }

  Diagram::StateIndex expand(std::size_t depth, std::uint64_t offset, std::uint64_t ways) {
    const Level level = diagram_.levels[depth];
    const Run whole = circuit_.box()[level.parameter];
    const std::size_t mine = pending_.size();
    std::uint64_t paths = 0;
    for_each_survivor(circuit_, level.parameter, whole, diagram_.steps, [&](Run run) {
      if (must_stop()) return false;
      const auto to = explore(depth + 1, offset + run.first * level.stride, ways * run.size());
      if (to == Diagram::kDead) return true;
      paths += run.size() * diagram_.states[to].paths;
      Diagram::Edge* last = pending_.size() > mine ? &pending_.back() : nullptr;
      if (last != nullptr && last->to == to && last->run.last + 1 == run.first) {
        last->run.last = run.last;
      } else {
        pending_.push_back({run, to});
      }
      return true;
    });
    circuit_.narrow(level.parameter, whole);
    if (paths == 0) return Diagram::kDead;
    const auto edges = std::span(pending_).subspan(mine);
    diagram_.states.push_back({paths, static_cast<std::uint32_t>(diagram_.edges.size()),
                               static_cast<std::uint32_t>(edges.size())});
    diagram_.edges.insert(diagram_.edges.end(), edges.begin(), edges.end());
    pending_.resize(mine);
    return static_cast<Diagram::StateIndex>(diagram_.states.size() - 1);
  }

  bool must_stop() {
    throw_if_interrupted();
    stopped_ |= diagram_.found >= limits_.found || diagram_.steps >= limits_.steps ||
                diagram_.edges.size() >= kMostEdges;
    return stopped_;
  }

  // These bound the memory of a walk to some tens of megabytes.
  static constexpr std::size_t kMostRemembered = 400'000, kMostEdges = 2'000'000;

  Circuit& circuit_;
  WalkLimits limits_;
  Diagram diagram_;
  bool stopped_ = false;
  std::vector<Diagram::Edge> pending_;  // of the states that are being expanded
  std::unordered_map<Circuit::Digest, Diagram::StateIndex, LowWord> known_;
};

// Of options with these weights, the one with the earliest time is a draw in proportion to weight.
// Draws that give an option the same `bits` mostly agree, even where the weights differ.
double race_time(std::uint64_t bits, double weight) {
  return -std::log((static_cast<double>(bits >> 12) + 0.5) * 0x1p-52) / weight;
}

void add_offsets(const Diagram& diagram, Diagram::StateIndex state, std::size_t depth,
                 std::uint64_t offset, std::vector<std::uint64_t>& offsets) {
  if (state == Diagram::kEnd) offsets.push_back(offset);
  for (const auto& [run, to] : diagram.edges_of(state)) {
    for (std::uint64_t i = run.first; i <= run.last; ++i) {
      add_offsets(diagram, to, depth + 1, offset + i * diagram.levels[depth].stride, offsets);
    }
  }
}

}  // namespace

std::uint64_t scramble(std::uint64_t stream, std::uint64_t a, std::uint64_t b) {
  const std::array words{stream, a, b};
  return XXH3_64bits(words.data(), sizeof words);
}

std::vector<std::uint64_t> Diagram::offsets() const {
  std::vector<std::uint64_t> all;
  all.reserve(found);
  add_offsets(*this, root, 0, 0, all);
  return all;
}

std::uint64_t Diagram::draw(std::uint64_t stream) const {
  constexpr std::uint64_t kMostRacers = 64;  // of one edge; beyond, neighbours race as one
  std::uint64_t offset = 0;
  StateIndex state = root;
  for (const auto& [parameter, stride] : levels) {
    double earliest = std::numeric_limits<double>::infinity();
    std::uint64_t position = 0;
    for (const auto& [run, to] : edges_of(state)) {
      const std::uint64_t racer_size = (run.size() + kMostRacers - 1) / kMostRacers;
      for (std::uint64_t i = run.first; i <= run.last; i += racer_size) {
        const std::uint64_t size = std::min(racer_size, run.last - i + 1);
        const std::uint64_t bits = scramble(stream, parameter, i);
        const double time = race_time(bits, static_cast<double>(size * states[to].paths));
        if (time >= earliest) continue;
        earliest = time;
        position = i + scramble(bits, 0) % size;
        state = to;
      }
    }
    offset += position * stride;
  }
  return offset;
}

Diagram walk(Circuit& circuit, std::span<const Level> levels, WalkLimits limits) {
  return Walker(circuit, levels, limits).run();
}

std::vector<Run> surviving_runs(Circuit& circuit, std::size_t parameter, std::uint64_t& steps) {
  std::vector<Run> runs;
  for_each_survivor(circuit, parameter, circuit.box()[parameter], steps, [&](Run run) {
    runs.push_back(run);
    return true;
  });
  return runs;
}

}  // namespace tunewright::inline space
