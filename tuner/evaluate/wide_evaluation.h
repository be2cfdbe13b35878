#pragma once

#include <cstdint>
#include <vector>

#include "tuner/space/space.h"

namespace tunewright::inline evaluate {

// Up to 1,000 distinct ones, and all of a small space. The first few are random.
std::vector<Configuration> draw_configurations(const Space& space, std::uint64_t seed);

// Throws for an expression that fails for one of those, and would end a sweep when its turn came.
void evaluate_widely(const Spec& spec, const NamedValues& device, std::uint64_t seed);

}  // namespace tunewright::inline evaluate
