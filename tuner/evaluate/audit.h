// Checks a winner on its tuned workloads as production would call it: in a new process, on other
// data, and with its buffers anywhere that its callers may put them.
#pragma once

#include <span>

#include "tuner/evaluate/variant_evaluator.h"

namespace tunewright::inline evaluate {

// What the audit leaves for the checks at other sizes.
struct AuditFindings {
  std::vector<std::size_t>
      alignments;  // by argument: what the spec promises or the incumbent needs
  bool needs_outliers = false;
  double check_seconds = 0;  // of the longest check, with its reference
};

// The least aligned layout that `findings` allow.
Layout tightest_layout(const VariantEvaluator& evaluator, const Contender& contender,
                       const AuditFindings& findings);

// Those that exceed an element's, by buffer.
NamedValues assumed_alignments(const VariantEvaluator& evaluator, const Contender& contender,
                               const AuditFindings& findings);

// The first contender runs before any other code does. If the incumbent is among them, its needs
// are added to `findings`. Throws Disqualified for the first that fails.
void audit(const VariantEvaluator& evaluator, Lane& lane,
           std::span<const Contender* const> contenders, AuditFindings& findings);

}  // namespace tunewright::inline evaluate
