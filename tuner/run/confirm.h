#pragma once

#include "tuner/run/sweep.h"

namespace tunewright {

inline constexpr std::size_t kFinalists = 4;

// Turns a sweep's ranking into a decision. The fastest few are rebuilt in `shipping`, verified
// there and at other sizes, and timed side by side on one card; the best then has to beat the
// incumbent.
Decision confirm(const SweepResult& swept, const TestBed& searched, TestBed& shipping, Lane& lane,
                 TrialLog& log);

// Passes on its warnings, and names the finalists that were rejected.
void warn_of(const Decision& decision, const std::string& subject, const Listener& listener);

}  // namespace tunewright
