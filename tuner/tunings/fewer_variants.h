#pragma once

#include "tuner/tunings/collect.h"

namespace tunewright::inline tuning {

struct VariantLoss {
  EntryKey key;
  std::optional<NamedValues> parameters;  // what the entry now has; nothing: the baseline
  double slowdown = 1;                    // its time over the winner's
};

struct KernelLoss {
  std::string kernel;
  std::size_t variants_before = 0;
  std::size_t variants_after = 0;
  std::vector<VariantLoss> entries;
};

// Leaves each of `kernels` with at most `count` configurations, chosen for the least geometric mean
// of the slowdowns. The default or baseline is not counted, since every program holds it anyway.
// Only a configuration that won somewhere may stand in for another.
std::vector<KernelLoss> limit_variants(Winners& winners, std::size_t count,
                                       const std::vector<std::string>& kernels);

}  // namespace tunewright::inline tuning
