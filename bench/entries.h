// A suite's contenders, as Google Benchmark's entries.
#pragma once

#include "bench/runner.h"
#include "bench/suite.h"

namespace tunewright::bench {

// Adds a copy after each problem's own contenders. An entry that cannot be launched, or whose
// output is wrong, reports an error in place of a time and sets `any_failed`.
void register_entries(const Suite& suite, const std::shared_ptr<Runner>& runner, bool& any_failed);

}  // namespace tunewright::bench
