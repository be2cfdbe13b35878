#include "tuner/cache/version_1.h"

#include <algorithm>

namespace tunewright {

Span span_checked_by_version_1(const KernelDefinition& kernel, const NamedValues& workload,
                               bool exact_only) {
  Span span;
  for (std::size_t i = 0; i < kernel.axes.size(); ++i) {
    if (kernel.axes[i].match != "nearest") continue;
    const Scalar value = to_scalar(workload[i].second);
    const auto size = value.as<double>();
    span.intervals[kernel.axes[i].name] = exact_only || !value.is_integer()
                                              ? Interval{size, size}
                                              : Interval{std::min(size, 1.0), size + 1};
  }
  return span;
}

Failure default_failure_of_version_1(CacheEntry at) {
  std::string reason = "the default failed at " + to_text(at.workload);
  return {{.device = std::move(at.device),
           .workload = std::move(at.workload),
           .cold_cache = at.cold_cache,
           .fingerprint = std::move(at.fingerprint),
           .toolkit = std::move(at.toolkit),
           .sources = std::move(at.sources)},
          std::move(reason),
          true};
}

}  // namespace tunewright
