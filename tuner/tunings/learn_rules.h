#pragma once

#include "tuner/tunings/collect.h"

namespace tunewright::inline tuning {

// What an untuned size loses, by cross-validation among the tuned sizes of one model and one
// combination of exact axes. Each is a geometric mean of the served time over the best.
struct UntunedLoss {
  EntryKey group;
  std::size_t sizes = 0;
  double nearest_slowdown = 1, rule_slowdown = 1;
  bool keeps_rule = false;
};

// Learns a rule wherever enough winners were timed on each other's workloads, and adds it to the
// cache if it beats the nearest entry.
std::vector<UntunedLoss> learn_rules(Winners& winners);

}  // namespace tunewright::inline tuning
