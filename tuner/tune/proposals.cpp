#include "tuner/tune/proposals.h"

#include <algorithm>

namespace tunewright::inline tune {

Proposals::Proposals(std::unique_ptr<Strategy> strategy, Point default_point,
                     const std::vector<Point>& stored, const SearchLimits& limits, PoolSize pool)
    : strategy_(std::move(strategy)),
      stored_(stored.begin(), stored.end()),
      limits_(limits),
      pool_(pool),
      proposed_{default_point} {}

std::size_t Proposals::budget_left() const {
  return limits_.budget.value_or(SIZE_MAX) - proposed_.size();
}

// A batch is chosen without knowing its own results, which costs a learning strategy little while
// it is an eighth of the budget, or a quarter of what is known. To give every compiler a variant,
// it may grow to a quarter of the budget.
std::size_t Proposals::batch_size() const {
  constexpr std::size_t kFewest = 6, kUsualBudget = 256;
  if (strategy_->learns()) {
    const std::size_t budget = limits_.budget.value_or(kUsualBudget);
    const std::size_t wanted = std::max({kFewest, std::min(pool_.least, budget / 8),
                                         std::min(pool_.compilers, budget / 4), told_ / 4});
    return std::max(std::min(wanted, pool_.most), pool_.lanes);
  }
  // Under a time limit the first results must come soon. Without one, several batches for each
  // compiler even out their lengths.
  if (limits_.timed) return std::clamp(proposed_.size(), pool_.least, pool_.most);
  return proposed_.size() == 1 ? pool_.most : 4 * pool_.most;
}

std::size_t Proposals::fewest_per_file() const {
  constexpr std::size_t kFew = 4;
  return strategy_->learns() ? 1 : std::min(kFew, pool_.least / pool_.compilers);
}

std::vector<Point> Proposals::take_stored(std::size_t count) {
  std::vector<Point> points;
  for (; !stored_.empty() && points.size() < count && budget_left() > 0; stored_.pop_front()) {
    if (!proposed_.insert(stored_.front()).second) continue;
    points.push_back(stored_.front());
    awaited_.insert(stored_.front());
  }
  return points;
}

std::vector<Point> Proposals::remaining_stored() { return take_stored(SIZE_MAX); }

std::vector<Point> Proposals::next_batch(std::size_t size) {
  if (strategy_->learns()) {
    std::vector<Point> stored = take_stored(pool_.most);
    if (!awaited_.empty()) return stored;
    // A few that are left over would cost another run of the compiler.
    if (budget_left() < size + size / 2) size = budget_left();
  } else if (proposed_.size() == 1) {
    --size;  // the default is compiled with the first batch
  }
  std::vector<Point> points = take_stored(size);
  while (points.size() < size && budget_left() > 0) {
    const std::optional<Point> point = strategy_->ask();
    if (!point) break;
    if (proposed_.insert(*point).second) points.push_back(*point);
  }
  return points;
}

void Proposals::tell(Point point, std::optional<double> seconds) {
  strategy_->tell(point, seconds);
  awaited_.erase(point);
  ++told_;
}

}  // namespace tunewright::inline tune
