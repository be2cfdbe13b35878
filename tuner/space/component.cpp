#include "tuner/space/component.h"

#include <algorithm>
#include <limits>

namespace tunewright {

bool Component::has(std::size_t parameter) const {
  return std::ranges::count(levels_, parameter, &Level::parameter) != 0;
}

Diagram Component::walk_box(const Box& box, WalkLimits limits) {
  if (!circuit_.set(box)) return {.levels = levels_, .complete = true};
  return walk(circuit_, levels_, limits);
}

Diagram Component::walk_whole(WalkLimits limits) { return walk_box(whole_, limits); }

std::optional<std::uint64_t> Component::find(const Box& box) {
  return walk_box(box, {.found = 1}).first;
}

const Diagram& Component::diagram(std::uint64_t limit) {
  const bool cut_by_limit = diagram_ && !diagram_->complete && diagram_->found > diagram_limit_;
  if (!diagram_ || (cut_by_limit && limit > diagram_limit_)) {
    diagram_ = walk_whole({limit == UINT64_MAX ? limit : limit + 1, kQuickSteps});
    diagram_limit_ = limit;
  }
  return *diagram_;
}

std::optional<std::uint64_t> Component::draw(std::uint64_t stream) {
  if (const auto offset = draw_by_rejection(scramble(stream, 0))) return offset;
  const Diagram& all = diagram();
  if (!all.complete) return draw_by_probes(scramble(stream, 1));
  if (all.found == 0) return std::nullopt;
  return all.draw(scramble(stream, 2));
}

// Needs no diagram, and spaces that overlap take the same offset as often as can be.
std::optional<std::uint64_t> Component::draw_by_rejection(std::uint64_t stream) {
  constexpr std::uint64_t kTries = 32;
  Box box = whole_;
  for (std::uint64_t i = 0; i < kTries; ++i) {
    std::uint64_t offset = 0;
    for (const auto& [parameter, stride] : levels_) {
      const auto position =
          static_cast<std::uint32_t>(scramble(stream, parameter, i) % whole_[parameter].size());
      box[parameter] = {position, position};
      offset += position * stride;
    }
    if (circuit_.set(box)) return offset;
  }
  return std::nullopt;
}

// A probe favours sparse regions. Choosing among several by their weights undoes most of that.
std::optional<std::uint64_t> Component::draw_by_probes(std::uint64_t stream) {
  constexpr std::uint64_t kEnoughHits = 32, kEnoughSteps = 20'000, kMostSteps = 10 * kQuickSteps;
  std::optional<std::uint64_t> chosen;
  double earliest = std::numeric_limits<double>::infinity();
  Effort effort;
  for (std::uint64_t i = 0, hits = 0;
       hits < kEnoughHits && effort.steps < (chosen ? kEnoughSteps : kMostSteps); ++i) {
    const auto [weight, offset] = probe(scramble(stream, i), effort);
    if (weight == 0) continue;
    ++hits;
    if (const double time = race_time(scramble(stream, i, 1), weight); time < earliest) {
      earliest = time;
      chosen = offset;
    }
  }
  return chosen;
}

double Component::estimate_count(std::uint64_t steps) {
  double sum = 0;
  std::uint64_t probes = 0;
  for (Effort effort; effort.steps < steps; ++probes) sum += probe(probes, effort).weight;
  return sum / static_cast<double>(probes);
}

// Knuth's estimate of a search tree: one random descent, weighted by the choices that it had.
Component::Probe Component::probe(std::uint64_t stream, Effort& effort) {
  constexpr std::uint64_t kLongestTail = 1 << 16;
  ++effort.steps;
  if (!circuit_.set(whole_)) return {};
  std::uint64_t left = 1;
  for (const Level& level : levels_) left *= whole_[level.parameter].size();
  const std::uint64_t tail = effort.tail;
  effort.tail = std::min(2 * tail, kLongestTail);  // stays doubled unless this probe hits

  Probe result{1};
  std::span<const Level> levels = levels_;
  for (; left > tail; levels = levels.subspan(1)) {
    const auto [parameter, stride] = levels[0];
    const std::vector<Run> runs = surviving_runs(circuit_, parameter, effort.steps);
    std::uint64_t choices = 0;
    for (const Run& run : runs) choices += run.size();
    if (choices == 0) return {};
    std::uint64_t rank = scramble(stream, parameter) % choices;
    const Run* run = runs.data();
    for (; rank >= run->size(); ++run) rank -= run->size();
    const auto position = static_cast<std::uint32_t>(run->first + rank);
    circuit_.narrow(parameter, {position, position});
    result.weight *= static_cast<double>(choices);
    result.offset += position * stride;
    left /= whole_[parameter].size();
  }
  const Diagram rest = walk(circuit_, levels, {});
  effort.steps += rest.steps;
  if (rest.found == 0) return {};
  effort.tail = std::max<std::uint64_t>(tail / 2, 1);
  return {result.weight * static_cast<double>(rest.found),
          result.offset + rest.draw(scramble(stream, 0, 1))};
}

}  // namespace tunewright
