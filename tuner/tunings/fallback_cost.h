// What it costs to have tuned only some sizes: each is left out in turn, and looked up.
#pragma once

#include "tuner/tunings/collect.h"

namespace tunewright::inline tuning {

struct FallbackCost {
  enum class Outcome { measured, not_tried, fails };

  EntryKey key;
  std::optional<NamedValues>
      neighbour;  // the workload whose entry would serve; nothing: the default's turn
  std::optional<NamedValues> parameters;  // what would run; nothing: the baseline
  Outcome outcome = Outcome::not_tried;
  double slowdown = 1;  // its time over the winner's, in the search
};

// For the entries that came from a database, and have another size beside them.
std::vector<FallbackCost> leave_each_size_out(const Winners& winners);

}  // namespace tunewright::inline tuning
