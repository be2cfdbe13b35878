// The files that `--warm-start` names, for `tune` and `replay`.
#pragma once

#include <filesystem>
#include <vector>

#include "tuner/cli/options.h"
#include "tuner/interchange/recorded_sweep.h"
#include "tuner/support/progress.h"
#include "tuner/tune/warm_start.h"

namespace tunewright::inline cli {

void add_warm_start_option(Options& options, std::vector<std::filesystem::path>& files);

void warn_if_unguided(const std::vector<std::filesystem::path>& files, StrategyKind strategy,
                      const Listener& listener);

// Each is a results database, or a file of recorded sweeps. Throws InputError.
std::vector<Archive> read_archives(const std::vector<std::filesystem::path>& files,
                                   const Listener& listener);

Timings timings_of(RecordedSweep sweep);

}  // namespace tunewright::inline cli
