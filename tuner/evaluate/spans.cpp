#include "tuner/evaluate/spans.h"
#include "tuner/cache/rules.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace tunewright::inline evaluate {
namespace {

bool is_nearest(const CachedAxis& axis) { return axis.match == "nearest"; }

double number_on(const CachedAxis& axis, const NamedValues& workload) {
  return to_scalar(*find_value(workload, axis.name)).as<double>();
}

NamedValues values_on(const KernelDefinition& kernel, const NamedValues& workload,
                      bool (*is_wanted)(const CachedAxis&)) {
  NamedValues values;
  for (const CachedAxis& axis : kernel.axes) {
    if (is_wanted(axis)) values.emplace_back(axis.name, *find_value(workload, axis.name));
  }
  return values;
}

}  // namespace

NamedValues exact_axes_of(const KernelDefinition& kernel, const NamedValues& workload) {
  return values_on(kernel, workload, [](const CachedAxis& axis) { return !is_nearest(axis); });
}

NamedValues compiled_axes_of(const KernelDefinition& kernel, const NamedValues& workload) {
  return values_on(kernel, workload, [](const CachedAxis& axis) { return axis.compiled_in; });
}

double distance_between(const KernelDefinition& kernel, const NamedValues& left,
                        const NamedValues& right) {
  double product = 1;
  for (const CachedAxis& axis : kernel.axes) {
    if (is_nearest(axis))
      product *= tunings::detail::ratio(number_on(axis, left), number_on(axis, right));
  }
  return product;
}

Interval interval_of(const Span& span, const std::string& axis) {
  const auto found = span.intervals.find(axis);
  return found == span.intervals.end() ? Interval{} : found->second;
}

Span point_span(const KernelDefinition& kernel, const NamedValues& workload) {
  Span span;
  for (const CachedAxis& axis : kernel.axes) {
    if (is_nearest(axis))
      span.intervals[axis.name] = {number_on(axis, workload), number_on(axis, workload)};
  }
  return span;
}

bool share_exact_axes(const KernelDefinition& kernel, const NamedValues& left,
                      const NamedValues& right) {
  return std::ranges::all_of(kernel.axes, [&](const CachedAxis& axis) {
    const Value *one = find_value(left, axis.name), *other = find_value(right, axis.name);
    if (one == nullptr || other == nullptr) return false;
    if (!is_nearest(axis)) return *one == *other;
    return !std::holds_alternative<std::string>(*one) &&
           !std::holds_alternative<std::string>(*other);
  });
}

double growth_from(const KernelDefinition& kernel, const NamedValues& tuned,
                   const NamedValues& asked) {
  double growth = 1;
  for (const CachedAxis& axis : kernel.axes) {
    if (!is_nearest(axis)) continue;
    const double from = number_on(axis, tuned), to = number_on(axis, asked);
    if (to > from && from > 0) growth *= to / from;
  }
  return growth;
}

bool covers(const KernelDefinition& kernel, const NamedValues& tuned, const Span& span,
            const NamedValues& asked) {
  const auto is_inside = [&](const CachedAxis& axis) {
    const auto [low, high] = interval_of(span, axis.name);
    return !is_nearest(axis) || (low <= number_on(axis, asked) && number_on(axis, asked) <= high);
  };
  return share_exact_axes(kernel, tuned, asked) && std::ranges::all_of(kernel.axes, is_inside) &&
         growth_from(kernel, tuned, asked) <= span.most_growth;
}

double next_value(const CachedAxis& axis, double value, double direction) {
  const double next = std::nextafter(value, direction);
  if (axis.type == "float") return next;
  return direction > value ? std::ceil(next) : std::floor(next);
}

std::string to_text(const Span& span) {
  const auto end = [](double bound) { return std::isinf(bound) ? "" : fmt::format("{}", bound); };
  std::vector<std::string> parts;
  parts.reserve(span.intervals.size() + 1);
  for (const auto& [axis, interval] : span.intervals) {
    parts.push_back(axis + "=" + end(interval.low) +
                    (interval.low == interval.high ? "" : ".." + end(interval.high)));
  }
  if (!std::isinf(span.most_growth))
    parts.push_back(fmt::format("(together {:.3g}x at most)", span.most_growth));
  return parts.empty() ? "every size" : fmt::format("{}", fmt::join(parts, " "));
}

}  // namespace tunewright::inline evaluate
