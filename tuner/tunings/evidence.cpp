#include "tuner/tunings/evidence.h"

#include <algorithm>
#include <map>
#include <set>

#include "tuner/cache/formulas.h"
#include "tuner/evaluate/spans.h"

namespace tunewright::inline tuning {
namespace {

// The conditions that read a nearest axis, each as a number. Equal formulas get equal numbers,
// however they are spaced, and whatever `derived` hides.
class SizeConditions {
 public:
  std::set<std::size_t> of(const KernelDefinition& kernel) {
    const Formulas formulas(kernel, Formulas::Parameters::given);
    std::vector<std::size_t> numbers;
    std::vector<bool> reads_size;
    for (const auto& [operation, operands, input, constant] : formulas.steps) {
      Key key{operation, {}, input, {}, constant};
      bool reads = input && *input < kernel.axes.size() && kernel.axes[*input].match == "nearest";
      if (input >= formulas.first_attribute_input) {
        std::get<3>(key) = formulas.attributes[*input - formulas.first_attribute_input];
        std::get<2>(key).reset();
      }
      for (std::size_t i = 0; operation != nullptr && i < operands.size(); ++i) {
        std::get<1>(key)[i] = numbers[operands[i]];
        reads = reads || reads_size[operands[i]];
      }
      numbers.push_back(numbers_.try_emplace(key, numbers_.size()).first->second);
      reads_size.push_back(reads);
    }
    std::set<std::size_t> conditions;
    for (const auto* slots : {&formulas.requirements, &formulas.constraints}) {
      for (const Formulas::Slot slot : *slots) {
        if (reads_size[slot]) conditions.insert(numbers[slot]);
      }
    }
    return conditions;
  }

 private:
  using Key = std::tuple<const Operation*, std::array<std::size_t, 3>, std::optional<std::size_t>,
                         std::string, std::optional<Value>>;
  std::map<Key, std::size_t> numbers_;
};

bool has_other_code(const CacheEntry& entry, const CacheEntry& record) {
  return std::tie(entry.fingerprint, entry.toolkit, entry.no_reference) !=
         std::tie(record.fingerprint, record.toolkit, record.no_reference);
}

}  // namespace

void narrow_if_loosened(const KernelDefinition& then, const KernelDefinition& now,
                        std::vector<CacheEntry>& entries) {
  if (std::tie(then.requirements, then.constraints, then.derived) ==
      std::tie(now.requirements, now.constraints, now.derived))
    return;
  SizeConditions conditions;
  const std::set<std::size_t> before = conditions.of(then);
  if (std::ranges::includes(conditions.of(now), before)) return;
  for (CacheEntry& entry : entries) entry.span = point_span(now, entry.workload);
}

bool is_about(const CacheEntry& entry, const DeviceModel& device,
              const std::optional<NamedValues>& parameters) {
  return entry.device.backend == device.backend &&
         entry.device.architecture == device.architecture &&
         entry.parameters.has_value() == parameters.has_value() &&
         (!parameters || std::ranges::is_permutation(*entry.parameters, *parameters));
}

void narrow_by_failures(CachedKernel& kernel, std::span<const Failure> failures) {
  for (const Failure& failure : failures) {
    const CacheEntry& record = failure.record;
    for (CacheEntry& entry : kernel.entries) {
      if (is_about(entry, record.device, record.parameters) && record.workload != entry.workload &&
          covers(kernel.definition, entry.workload, entry.span, record.workload)) {
        entry.span = point_span(kernel.definition, entry.workload);
      }
    }
  }
}

void drop_superseded(std::vector<Failure>& earlier, const CachedKernel& later) {
  std::erase_if(earlier, [&](const Failure& failure) {
    const CacheEntry& record = failure.record;
    const auto repeats = [&](const Failure& other) {
      return other.of_default == failure.of_default && other.record.device == record.device &&
             other.record.workload == record.workload &&
             (failure.of_default || other.record.parameters == record.parameters);
    };
    const auto has_passed = [&](const CacheEntry& entry) {
      return entry.device == record.device &&
             (failure.of_default ? entry.default_ms.has_value()
                                 : entry.parameters == record.parameters) &&
             (entry.workload == record.workload ||
              (has_other_code(entry, record) &&
               covers(later.definition, entry.workload, entry.span, record.workload)));
    };
    return std::ranges::any_of(later.failures, repeats) ||
           std::ranges::any_of(later.entries, has_passed);
  });
}

void drop_needless_failures(CachedKernel& kernel) {
  std::set<std::optional<NamedValues>> winners;
  for (const CacheEntry& entry : kernel.entries) winners.insert(entry.parameters);
  std::erase_if(kernel.failures, [&](const Failure& failure) {
    return !failure.of_default && !winners.contains(failure.record.parameters);
  });
}

void bound_failure(const KernelDefinition& kernel, Failure& failure, const NamedValues& tuned,
                   const Span& span) {
  if (!share_exact_axes(kernel, tuned, failure.record.workload)) return;
  for (std::size_t i = 0; i < kernel.axes.size(); ++i) {
    const CachedAxis& axis = kernel.axes[i];
    if (axis.match != "nearest") continue;
    const double failed_at = to_double(failure.record.workload[i].second);
    const Interval passed = interval_of(span, axis.name);
    if (passed.low <= failed_at && failed_at <= passed.high) continue;
    Interval& bounds = failure.record.span.intervals[axis.name];
    if (failed_at > passed.high)
      bounds.low = std::max(bounds.low, next_value(axis, passed.high, HUGE_VAL));
    if (failed_at < passed.low)
      bounds.high = std::min(bounds.high, next_value(axis, passed.low, -HUGE_VAL));
    return;
  }
}

}  // namespace tunewright::inline tuning
