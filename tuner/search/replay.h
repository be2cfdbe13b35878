#pragma once

#include <vector>

#include "tuner/search/strategy.h"

namespace tunewright::inline search {

struct ReplayPlan {
  StrategyKind strategy = StrategyKind::automatic;
  std::size_t budget = 0;
  std::uint64_t seed = 0;
  std::size_t batch = 1;  // proposals that are made before any of them is answered
};

// The rows that a strategy evaluates, in order. It learns a row's time only by asking for it.
std::vector<Point> replay(const Timings& table, const ReplayPlan& plan,
                          std::span<const Timings> sources = {});

}  // namespace tunewright::inline search
