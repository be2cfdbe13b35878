// Production cannot know a scored axis, so a condition that reads one is restated without it.
#pragma once

#include "tuner/spec/spec.h"

namespace tunewright::inline evaluate {

bool reads_scored_axis(const Spec& spec, const Expression& expression);

// The condition once for each combination of scored values among `workloads`, or just its text if
// it reads none.
std::vector<std::string> for_each_scored_value(const Spec& spec, const Expression& condition,
                                               const std::vector<Workload>& workloads);

}  // namespace tunewright::inline evaluate
