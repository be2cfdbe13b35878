#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "tuner/space/space.h"

namespace tunewright {

// Proposes valid points, each at most once. It may be asked many times before it is told anything,
// which lets compilation run ahead.
class Strategy {
 public:
  virtual ~Strategy() = default;

  // Nothing once the space is used up.
  virtual std::optional<Point> ask() = 0;

  // No time: the configuration failed.
  virtual void tell(Point /*point*/, std::optional<double> /*seconds*/) {}
};

struct SearchLimits {
  std::optional<std::size_t> budget;
  bool timed = false;
};

// `auto` is exhaustive where the limits are sure to cover the space, and else random.
// `space` must outlive the result.
std::unique_ptr<Strategy> make_strategy(StrategyKind kind, const Space& space,
                                        const SearchLimits& limits, std::uint64_t seed);

}  // namespace tunewright
