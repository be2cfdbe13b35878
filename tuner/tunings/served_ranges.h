// Which configuration a look-up gives for which sizes.
#pragma once

#include <string>
#include <vector>

#include "tuner/tunings/query.h"

namespace tunewright::inline tuning {

struct ServedRange {
  std::int64_t low, high;  // both belong to it
  Answer answer;
};

// The answers along one axis, with the others at values that were tuned together.
struct ServedLine {
  DeviceModel device;
  NamedValues others;
  std::string axis;
  std::vector<ServedRange> ranges;  // from 1 to as far as an entry was checked
};

// Along the integer `nearest` axis that has the most tuned values. Empty if there is none.
std::vector<ServedLine> served_lines(const TuningCache& cache, const CachedKernel& kernel);

}  // namespace tunewright::inline tuning
