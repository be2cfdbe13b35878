#include "tuner/search/domain.h"

#include "tuner/judge/random_bits.h"

namespace tunewright::inline search {
namespace {

// Of a long list of values, those 1, 2, 4, ... places away.
std::vector<std::size_t> other_levels(std::size_t level, std::size_t count) {
  constexpr std::size_t kShortList = 32;
  std::vector<std::size_t> others;
  for (std::size_t step = 1; step < count; step += count <= kShortList ? 1 : step) {
    if (step <= level) others.push_back(level - step);
    if (level + step < count) others.push_back(level + step);
  }
  return others;
}

}  // namespace

std::uint64_t key_of(const Levels& levels) {
  std::uint64_t key = 0;
  for (const std::size_t level : levels) key = random_bits(key, level);
  return key;
}

Levels SpaceDomain::levels(Point point) const {
  Levels levels(parameters().size());
  for (std::size_t i = levels.size(); i-- > 0;) {
    levels[i] = point % parameters()[i].values.size();
    point /= parameters()[i].values.size();
  }
  return levels;
}

std::optional<Point> SpaceDomain::find(const Levels& levels) const {
  Point point = 0;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    point = point * parameters()[i].values.size() + levels[i];
  }
  return space_.contains(point) ? std::optional(point) : std::nullopt;
}

std::optional<Point> SpaceDomain::first_from(Point point) const {
  std::optional<Point> found;
  if (point >= space_.cartesian_size()) return found;
  space_.for_each(
      [&](Point valid) {
        found = valid;
        return false;
      },
      point);
  return found;
}

std::vector<Point> neighbours(const Domain& domain, Point point) {
  const Levels centre = domain.levels(point);
  std::vector<std::pair<std::size_t, std::size_t>> moves, blocked;
  std::vector<Point> found;
  Levels levels = centre;
  for (std::size_t i = 0; i < centre.size(); ++i) {
    for (const std::size_t level : other_levels(centre[i], domain.parameters()[i].values.size())) {
      levels[i] = level;
      moves.emplace_back(i, level);
      if (const std::optional<Point> moved = domain.find(levels)) {
        found.push_back(*moved);
      } else {
        blocked.emplace_back(i, level);
      }
    }
    levels[i] = centre[i];
  }

  // A second move may mend the constraint that the first one broke.
  constexpr std::size_t kTriesForEachBlocked = 4;
  for (std::size_t i = 0; i < kTriesForEachBlocked * blocked.size(); ++i) {
    const auto [first, first_level] = blocked[i % blocked.size()];
    const auto [second, second_level] = moves[random_bits(point, i) % moves.size()];
    if (first == second) continue;
    levels = centre;
    levels[first] = first_level;
    levels[second] = second_level;
    if (const std::optional<Point> moved = domain.find(levels)) found.push_back(*moved);
  }
  return found;
}

}  // namespace tunewright::inline search
