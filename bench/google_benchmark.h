// A suite's entries, run by Google Benchmark.
#pragma once

#include <functional>

#include "tuner/api/bench_suite.h"

namespace tunewright::bench {

// Registers further benchmarks, which set the flag if they fail.
using MoreEntries = std::function<void(const SamplingPlan&, bool& any_failed)>;

// `flags` are Google Benchmark's. Returns whether no entry has failed. Throws InputError for a bad
// flag, and for a filter that matches nothing.
bool run_benchmarks(const BenchOptions& options, std::vector<std::string> flags,
                    const MoreEntries& more, const Context& context);

}  // namespace tunewright::bench
