#include "tuner/tunings/spec_fit.h"

#include <fmt/format.h>

#include <algorithm>

#include "tuner/evaluate/definition.h"
#include "tuner/space/space.h"
#include "tuner/tunings/evidence.h"

namespace tunewright::inline tuning {

Workload workload_in_spec(const Spec& spec, const NamedValues& known) {
  Workload workload = spec.workloads[0];
  for (std::size_t i = 0; i < workload.size(); ++i) {
    if (const Value* value = find_value(known, spec.axes[i].name)) workload[i] = *value;
  }
  return workload;
}

KernelDefinition current_definition(const Spec& spec, const TuningCache& cache) {
  const CachedKernel* kernel = find_kernel(cache, spec.name);
  if (kernel == nullptr || kernel->entries.empty()) return define_kernel(spec, {});
  KernelDefinition definition =
      define_kernel(spec, device_of(cache, kernel->entries[0]).attributes);
  if (!have_same_signature(definition, kernel->definition)) return definition;
  // A default that the spec leaves open depends on which workloads were tuned.
  for (std::size_t i = 0; i < spec.parameters.size(); ++i) {
    const auto is_cached = [&](const Value& value) {
      return Expression(value).text() == kernel->definition.defaults[i].text;
    };
    if (!spec.parameters[i].default_value &&
        std::ranges::any_of(spec.parameters[i].values, is_cached)) {
      definition.defaults[i] = kernel->definition.defaults[i];
    }
  }
  return definition;
}

std::optional<std::string> objection_to(const CacheEntry& entry, const Spec& spec,
                                        const TuningCache& cache) {
  const NamedValues& attributes = device_of(cache, entry).attributes;
  const Workload workload = workload_in_spec(spec, entry.workload);
  if (const Expression* unmet = spec.unmet_requirement(workload, attributes)) {
    return "its workload fails the requirement `" + unmet->text() + "`";
  }
  if (!entry.parameters) return std::nullopt;
  const Space space(spec, {workload}, attributes);
  const Configuration winner = values_of(*entry.parameters);
  if (!space.find(winner)) return "its winner has a value that the spec no longer lists";
  if (const Expression* broken = space.violated(winner))
    return "its winner breaks the constraint `" + broken->text() + "`";
  return std::nullopt;
}

void adopt_spec(TuningCache& cache, const Spec& spec, const Listener& listener) {
  CachedKernel adopted{current_definition(spec, cache)};
  if (const CachedKernel* old = find_kernel(cache, spec.name)) {
    const bool alike = have_same_signature(old->definition, adopted.definition);
    if (alike) adopted.failures = old->failures;
    for (const CacheEntry& entry : old->entries) {
      const std::optional<std::string> objection =
          alike ? objection_to(entry, spec, cache) : "the spec's parameters or axes have changed";
      if (objection) {
        listener.warn(fmt::format("{} {}: leaving the entry out, since {}", spec.name,
                                  to_text(entry.workload), *objection));
      } else {
        adopted.entries.push_back(entry);
      }
    }
    if (alike) narrow_if_loosened(old->definition, adopted.definition, adopted.entries);
  }
  std::erase_if(cache.kernels,
                [&](const CachedKernel& kernel) { return kernel.definition.name == spec.name; });
  cache.kernels.push_back(std::move(adopted));
  sort_cache(cache);
}

}  // namespace tunewright::inline tuning
