// Learns, from a few measured workloads, which configuration loses least at any other size.
#pragma once

#include <span>
#include <vector>

#include "tuner/cache/size_rule.h"

namespace tunewright::inline tuning {

// Greater losses are learned as this one, so that the trees are spent on the close calls.
inline constexpr double kHopelessLoss = 1;

struct MeasuredSize {
  std::vector<double> logs;    // of its sizes, one for each nearest axis; NaN if it is not positive
  std::vector<double> losses;  // for each configuration, the log of its time over the best
};

// A forest of randomised trees predicts each configuration's loss from products and ratios of the
// sizes. That is too slow for a look-up, so one small tree is fitted to the forest's choices, on
// made-up sizes among the measured ones. Its leaves hold positions in `losses`. It is empty if no
// axis varies.
std::vector<tunings::detail::RuleNode> learn_tree(std::span<const MeasuredSize> measured);

}  // namespace tunewright::inline tuning
