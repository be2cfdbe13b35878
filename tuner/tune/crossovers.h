#pragma once

#include "tuner/tune/tuner.h"

namespace tunewright::inline tune {

// The specs that have an axis with `between`, each with the workloads to try next: one halfway
// between two neighbouring sizes whose winners differ by enough to matter. Specs with none are left
// out.
std::vector<Spec> at_crossovers(const std::vector<Spec>& specs,
                                const std::vector<TuneResult>& results);

}  // namespace tunewright::inline tune
