#include "tuner/search/strategy.h"

#include <algorithm>
#include <unordered_set>

#include "tuner/search/model_search.h"

namespace tunewright::inline search {
namespace {

class Exhaustive : public Strategy {
 public:
  explicit Exhaustive(const Domain& domain) : domain_(domain) {}

  std::optional<Point> ask() override {
    const std::optional<Point> found = next_ ? domain_.first_from(*next_) : std::nullopt;
    next_ = found ? std::optional(*found + 1) : std::nullopt;
    return found;
  }

 private:
  const Domain& domain_;
  std::optional<Point> next_ = 0;
};

class Random : public Strategy {
 public:
  Random(const Domain& domain, std::uint64_t seed) : domain_(domain), seed_(seed) {}

  std::optional<Point> ask() override {
    constexpr int kDrawsBeforeListing = 1000;
    for (int i = 0; !rest_ && i < kDrawsBeforeListing; ++i) {
      const std::optional<Point> point = domain_.sample(seed_, draws_++);
      if (!point) break;
      if (asked_.insert(*point).second) return point;
    }
    // Where draws keep missing, few valid points are left.
    if (!rest_) rest_.emplace(domain_);
    std::optional<Point> point = rest_->ask();
    while (point && asked_.contains(*point)) point = rest_->ask();
    return point;
  }

 private:
  const Domain& domain_;
  std::uint64_t seed_;
  std::uint64_t draws_ = 0;
  std::unordered_set<Point> asked_;
  std::optional<Exhaustive> rest_;
};

}  // namespace

bool uses_model(StrategyKind kind, const Domain& domain, const SearchLimits& limits) {
  // No run gets through more, and listing them would only delay its start.
  constexpr std::size_t kMostListed = 1'000'000;
  if (kind != StrategyKind::automatic) return false;
  return limits.timed || (limits.budget && !domain.list(std::min(*limits.budget, kMostListed)));
}

std::unique_ptr<Strategy> make_strategy(StrategyKind kind, const Domain& domain,
                                        const SearchLimits& limits, std::uint64_t seed,
                                        std::span<const Timings> sources,
                                        std::span<const Point> compiled) {
  if (kind == StrategyKind::random) return std::make_unique<Random>(domain, seed);
  if (!uses_model(kind, domain, limits)) return std::make_unique<Exhaustive>(domain);
  return std::make_unique<ModelSearch>(domain, seed, sources, compiled);
}

}  // namespace tunewright::inline search
