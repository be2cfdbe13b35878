#pragma once

#include "tuner/cache/tuning_cache.h"
#include "tuner/spec/spec.h"

namespace tunewright::inline evaluate {

// The part of a spec that travels with its winners. Throws InputError if it has no valid default.
KernelDefinition define_kernel(const Spec& spec, const NamedValues& device);

}  // namespace tunewright::inline evaluate
