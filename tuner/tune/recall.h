#pragma once

#include <vector>

#include "tuner/evaluate/variant_evaluator.h"
#include "tuner/search/timings.h"
#include "tuner/store/database.h"

namespace tunewright::inline tune {

// What the database holds on the very workloads of an evaluator.
struct Recollection {
  std::vector<Point> stored;  // the fastest first
  Timings stale;              // from before a header, a flag or the like changed
};

// Takes all to be still valid, which costs no compile. One that is not is measured again.
Recollection recall_all(const VariantEvaluator& evaluator, const Space& space, Database& database);

// Builds the fastest configuration of each earlier run, to see whether that run still holds.
Recollection recall_and_sort_out(VariantEvaluator& evaluator, const Space& space,
                                 Database& database);

}  // namespace tunewright::inline tune
