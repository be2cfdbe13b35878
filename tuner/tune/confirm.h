#pragma once

#include "tuner/evaluate/look_up_rules.h"
#include "tuner/tune/past_failures.h"
#include "tuner/tune/sweep.h"

namespace tunewright::inline tune {

inline constexpr std::size_t kFinalists = 4;

// Turns a sweep's ranking into a decision. The fastest few are rebuilt in `shipping`, verified,
// and timed side by side on one card. The best has to beat the stored winner and the incumbent, and
// then to pass the audit and the checks at other sizes.
Decision confirm(const SweepResult& swept, const VariantEvaluator& searched,
                 VariantEvaluator& shipping, const LookUpRules& rules, const PastFailures& past,
                 Lane& lane, TrialLog& log);

// Passes on its warnings, and names the finalists that were rejected.
void warn_of(const Decision& decision, const std::string& subject, const Listener& listener);

}  // namespace tunewright::inline tune
