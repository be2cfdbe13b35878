// Makes sure that a check can fail.
#pragma once

#include "tuner/evaluate/variant_evaluator.h"

namespace tunewright::inline evaluate {

// Whether some output responds to the inputs only when these have outliers. `right` is a contender
// that has passed its trials. Throws InputError, with the remedy, if no output responds to any
// data, or if a tolerance lets zeros pass.
bool needs_outliers(const VariantEvaluator& evaluator, Lane& lane, const Contender& right);

}  // namespace tunewright::inline evaluate
