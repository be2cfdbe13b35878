#pragma once

#include <cstddef>
#include <vector>

namespace tunewright::inline tuning {

// Each of some needs is met by the cheapest chosen option, or else at its `otherwise`.
// `costs[option][need]`. Chooses at most `count` options for the least sum: for certain where
// all subsets can be tried, and else one that no single exchange improves.
std::vector<std::size_t> cheapest_subset(const std::vector<std::vector<double>>& costs,
                                         const std::vector<double>& otherwise, std::size_t count);

}  // namespace tunewright::inline tuning
