// Times the winners of other sizes on a workload, so that `export` can learn which to serve between
// them.
#pragma once

#include "tuner/tune/tasks.h"

namespace tunewright::inline tune {

// Those of `winners` that are valid for the task, and that its search did not try. Across a range,
// also those that it did.
std::vector<CacheEntry> untimed_winners(const Task& task, const Decision& decision,
                                        std::vector<CacheEntry> winners);

// Verifies them and times them beside the decision's winner, which stays. They join its standings,
// and those that go wrong its failures. These runs are no trials, and count towards no budget.
void time_other_winners(const KernelDefinition& kernel, const Task& task,
                        const std::vector<CacheEntry>& winners, CompilePool& pool, Lane& lane,
                        const Listener& listener, Decision& decision);

}  // namespace tunewright::inline tune
