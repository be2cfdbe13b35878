// Questions about spans outside a look-up. A workload here may list its axes in any order, and may
// have scored ones too.
#pragma once

#include "tuner/cache/tuning_cache.h"

namespace tunewright::inline evaluate {

Interval interval_of(const Span& span, const std::string& axis);

// The span that holds only this workload.
Span point_span(const KernelDefinition& kernel, const NamedValues& workload);

// The workload's values on the axes that must match exactly, and on those that are compiled in.
NamedValues exact_axes_of(const KernelDefinition& kernel, const NamedValues& workload);
NamedValues compiled_axes_of(const KernelDefinition& kernel, const NamedValues& workload);

// As a look-up has it: the product of the ratios on the nearest axes, each 1 or more.
double distance_between(const KernelDefinition& kernel, const NamedValues& left,
                        const NamedValues& right);

// False also if one of them lacks an axis of the kernel.
bool share_exact_axes(const KernelDefinition& kernel, const NamedValues& left,
                      const NamedValues& right);

// Whether `asked` lies in the span around `tuned`.
bool covers(const KernelDefinition& kernel, const NamedValues& tuned, const Span& span,
            const NamedValues& asked);

// The product of the factors by which the nearest axes of `asked` exceed those of `tuned`.
double growth_from(const KernelDefinition& kernel, const NamedValues& tuned,
                   const NamedValues& asked);

// The nearest value of the axis beyond `value`, towards `direction`.
double next_value(const CachedAxis& axis, double value, double direction);

using tunewright::to_text;

// "n=0..4099 k=8"
std::string to_text(const Span& span);

}  // namespace tunewright::inline evaluate
