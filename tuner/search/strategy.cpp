#include "tuner/search/strategy.h"

#include <algorithm>
#include <unordered_set>

#include "tuner/judge/random_bits.h"

namespace tunewright {
namespace {

class Exhaustive : public Strategy {
 public:
  explicit Exhaustive(const Space& space) : space_(space) {}

  std::optional<Point> ask() override {
    std::optional<Point> found;
    space_.for_each(
        [&](Point point) {
          found = point;
          return false;
        },
        next_);
    next_ = found ? *found + 1 : space_.cartesian_size();
    return found;
  }

 private:
  const Space& space_;
  Point next_ = 0;
};

// Draws from the cross product and keeps what is valid. Workloads with different constraints thus
// try mostly the same configurations, and share their compiles.
class Random : public Strategy {
 public:
  Random(const Space& space, std::uint64_t seed) : space_(space), seed_(seed) {}

  std::optional<Point> ask() override {
    constexpr int kDrawsBeforeListing = 100'000;
    const std::uint64_t size = space_.cartesian_size();
    for (int i = 0; !rest_ && i < kDrawsBeforeListing && asked_.size() < size; ++i) {
      const Point point = random_bits(seed_, draws_++) % size;
      if (!asked_.contains(point) && space_.contains(point)) {
        asked_.insert(point);
        return point;
      }
    }
    if (!rest_) list_rest();
    if (rest_->empty()) return std::nullopt;
    const Point point = rest_->back();
    rest_->pop_back();
    return point;
  }

 private:
  // Where draws keep missing, few valid points are left.
  void list_rest() {
    rest_.emplace();
    space_.for_each([&](Point point) {
      if (!asked_.contains(point)) rest_->push_back(point);
      return true;
    });
    std::ranges::sort(*rest_, {}, [&](Point point) { return random_bits(seed_, point); });
  }

  const Space& space_;
  std::uint64_t seed_;
  std::uint64_t draws_ = 0;
  std::unordered_set<Point> asked_;
  std::optional<std::vector<Point>> rest_;
};

bool covers(const SearchLimits& limits, const Space& space) {
  return !limits.timed && (!limits.budget || space.count(*limits.budget + 1) <= *limits.budget);
}

}  // namespace

std::unique_ptr<Strategy> make_strategy(StrategyKind kind, const Space& space,
                                        const SearchLimits& limits, std::uint64_t seed) {
  if (kind == StrategyKind::exhaustive ||
      (kind == StrategyKind::automatic && covers(limits, space))) {
    return std::make_unique<Exhaustive>(space);
  }
  return std::make_unique<Random>(space, seed);
}

}  // namespace tunewright
