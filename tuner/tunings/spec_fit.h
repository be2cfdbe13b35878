// How a cache's records stand to a spec as it is today.
#pragma once

#include "tuner/spec/spec.h"
#include "tuner/support/progress.h"
#include "tuner/tunings/cache_records.h"

namespace tunewright::inline tuning {

// Axes that `known` leaves out get the values of the spec's first workload.
Workload workload_in_spec(const Spec& spec, const NamedValues& known);

// The spec's, on the device of the kernel's first entry if it has one.
KernelDefinition current_definition(const Spec& spec, const TuningCache& cache);

// Why the spec no longer allows the entry's winner, if it does not. The signatures are the same.
std::optional<std::string> objection_to(const CacheEntry& entry, const Spec& spec,
                                        const TuningCache& cache);

// Gives the kernel the spec's rules, or adds it. Entries that they rule out are left out, with a
// warning.
void adopt_spec(TuningCache& cache, const Spec& spec, const Listener& listener);

}  // namespace tunewright::inline tuning
