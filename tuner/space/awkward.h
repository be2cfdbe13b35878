// The other workloads on which a winner must also be right.
#pragma once

#include <vector>

#include "tuner/spec/spec.h"

namespace tunewright {

// Whether the spec's buffers can have any size but the tuned one: data from files cannot.
bool is_resizable(const Spec& spec);

// The spec's `verify` workloads that the same variant serves, or else awkward sizes: 1, small odd
// ones, each likely tile of the configuration plus or minus 1, and the tuned size likewise. A size
// that `requires` or a constraint rules out moves up to the next that they allow.
std::vector<Workload> verification_workloads(const Spec& spec, const Workload& tuned,
                                             const Configuration& configuration,
                                             const NamedValues& device);

}  // namespace tunewright
