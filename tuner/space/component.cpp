#include "tuner/space/component.h"

#include <algorithm>

namespace tunewright::inline space {

bool Component::has(std::size_t parameter) const {
  return std::ranges::count(levels_, parameter, &Level::parameter) != 0;
}

Diagram Component::walk_box(const Box& box, WalkLimits limits) {
  if (!circuit_.set(box)) return {.levels = levels_, .complete = true};
  return walk(circuit_, levels_, limits);
}

Diagram Component::walk_whole(WalkLimits limits) { return walk_box(whole_, limits); }

std::optional<std::uint64_t> Component::find(const Box& box) {
  if (!last_found_ || !lies_in(box, *last_found_)) last_found_ = walk_box(box, {.found = 1}).first;
  return last_found_;
}

bool Component::lies_in(const Box& box, std::uint64_t offset) const {
  return std::ranges::all_of(levels_, [&](const Level& level) {
    const std::uint64_t position = offset / level.stride % whole_[level.parameter].size();
    return box[level.parameter].first <= position && position <= box[level.parameter].last;
  });
}

const Diagram& Component::diagram(std::uint64_t limit) {
  const bool cut_by_limit = diagram_ && !diagram_->complete && diagram_->found > diagram_limit_;
  if (!diagram_ || (cut_by_limit && limit > diagram_limit_)) {
    diagram_ = walk_whole({limit == UINT64_MAX ? limit : limit + 1, kQuickSteps});
    diagram_limit_ = limit;
  }
  return *diagram_;
}

std::optional<std::uint64_t> Component::draw(std::uint64_t stream, std::uint64_t number) {
  if (const auto offset = draw_by_rejection(scramble(stream, number, 0))) return offset;
  const Diagram& all = diagram();
  if (!all.complete) return draw_by_probes(stream, number);
  if (all.found == 0) return std::nullopt;
  return all.draw(scramble(stream, number, 1));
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

// A hit may cost many steps, so neighbouring draws choose from one pool, to which each adds a
// little. A probe favours sparse regions, and choosing by weight undoes that.
std::optional<std::uint64_t> Component::draw_by_probes(std::uint64_t stream, std::uint64_t number) {
  constexpr std::uint64_t kDrawsPerPool = 8192, kFirstSteps = 20'000, kStepsPerDraw = 200;
  const std::uint64_t pool_stream = scramble(stream, number / kDrawsPerPool, 2);
  if (!pool_ || pool_->stream != pool_stream) pool_ = Pool{pool_stream};
  auto& [unused, probes, effort, hits] = *pool_;
  const std::uint64_t steps = kFirstSteps + number % kDrawsPerPool * kStepsPerDraw;
  while (effort.steps < (hits.empty() ? 10 * kQuickSteps : steps)) {
    const std::uint64_t before = hits.empty() ? 0 : effort.steps;
    const auto [weight, offset] = probe(scramble(pool_stream, probes++), effort);
    if (weight == 0) continue;
    hits.push_back({before, weight + (hits.empty() ? 0 : hits.back().weight_so_far), offset});
  }
  if (hits.empty()) return std::nullopt;
  // Later draws may have made the pool larger than this one would have.
  const auto end = std::ranges::lower_bound(hits, steps, {}, &Pool::Hit::steps_before);
  const double share = static_cast<double>(scramble(stream, number, 3) >> 11) * 0x1p-53;
  return std::ranges::lower_bound(hits.begin(), end, share * std::prev(end)->weight_so_far, {},
                                  &Pool::Hit::weight_so_far)
      ->offset;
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

}  // namespace tunewright::inline space
