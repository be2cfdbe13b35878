#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "tuner/search/domain.h"
#include "tuner/search/timings.h"

namespace tunewright::inline search {

// Proposes valid points, each at most once. It may be asked many times before it is told anything,
// which lets compilation run ahead, and may be told of points that it never proposed.
class Strategy {
 public:
  virtual ~Strategy() = default;

  // Nothing once the domain is used up.
  virtual std::optional<Point> ask() = 0;

  // No time: the configuration failed.
  virtual void tell(Point /*point*/, std::optional<double> /*time*/) {}

  // Whether its proposals get better for what it is told.
  virtual bool learns() const { return false; }
};

struct SearchLimits {
  std::optional<std::size_t> budget;
  bool timed = false;
};

// For `auto`, unless the limits are sure to cover the domain. Nothing else reads sources.
bool uses_model(StrategyKind kind, const Domain& domain, const SearchLimits& limits);

// Where `auto` uses no model, it is exhaustive. `compiled` are points whose variants other
// workloads have built. `domain` must outlive the result.
std::unique_ptr<Strategy> make_strategy(StrategyKind kind, const Domain& domain,
                                        const SearchLimits& limits, std::uint64_t seed,
                                        std::span<const Timings> sources = {},
                                        std::span<const Point> compiled = {});

}  // namespace tunewright::inline search
