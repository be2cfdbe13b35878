#include "tuner/evaluate/definition.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "tuner/device/bind.h"
#include "tuner/evaluate/scored_conditions.h"
#include "tuner/space/space.h"

namespace tunewright::inline evaluate {
namespace {

bool default_varies(const Spec& spec, const Parameter& parameter) {
  return parameter.default_value && !parameter.default_value->variables().empty() &&
         !reads_scored_axis(spec, *parameter.default_value);
}

// At a size that was never tuned, a default's expression may leave the parameter's values.
std::string among_values(const Parameter& parameter) {
  constexpr std::size_t kMostListed = 64;
  const auto text = [](const Value& value) { return Expression(value).text(); };
  if (parameter.values.size() > kMostListed) {
    const auto [least, most] = std::ranges::minmax(parameter.values);
    return fmt::format("{} <= {} <= {}", text(least), parameter.name, text(most));
  }
  std::vector<std::string> texts;
  std::ranges::transform(parameter.values, std::back_inserter(texts), text);
  return fmt::format("{} in [{}]", parameter.name, fmt::join(texts, ", "));
}

void add_conditions(const Spec& spec, const NamedValues& device, KernelDefinition& definition) {
  std::vector<Workload> served;
  std::ranges::copy_if(spec.workloads, std::back_inserter(served), [&](const Workload& workload) {
    return spec.unmet_requirement(workload, device) == nullptr;
  });
  for (const Expression& requirement : spec.requirements) {
    definition.requirements.push_back(fmt::format(
        "{}", fmt::join(for_each_scored_value(spec, requirement, spec.workloads), " or ")));
  }
  for (const Expression& constraint : spec.constraints) {
    std::ranges::move(for_each_scored_value(spec, constraint, served),
                      std::back_inserter(definition.constraints));
  }
  for (const Parameter& parameter : spec.parameters) {
    if (default_varies(spec, parameter)) definition.constraints.push_back(among_values(parameter));
  }
}

// A scalar whose type depends on the workload gets no limit, since no one condition states it.
std::vector<std::string> scalar_limits(const Spec& spec) {
  std::vector<std::string> limits;
  for (const Argument& argument : spec.arguments) {
    if (argument.role != Role::scalar || !argument.type.variables().empty()) continue;
    const ScalarType type = type_of(argument, {}).scalar;
    if (info(type).is_float || type == ScalarType::boolean || type == ScalarType::i64) continue;
    const std::size_t bits = 8 * info(type).bytes - (info(type).is_signed ? 1 : 0);
    const std::int64_t most = bits == 64 ? INT64_MAX : (std::int64_t{1} << bits) - 1;
    for (const Expression& value : argument.values()) {
      if (!spec.reads_workload(value) || reads_scored_axis(spec, value)) continue;
      limits.push_back(fmt::format("{} <= ({}) <= {}", info(type).is_signed ? -most - 1 : 0,
                                   value.text(), most));
    }
  }
  return limits;
}

// A default that the spec leaves open is that of the first workload that has one.
std::vector<CachedExpression> default_expressions(const Spec& spec, const NamedValues& device) {
  std::optional<Configuration> first;
  for (const WorkloadGroup& group : group_workloads(spec, device)) {
    const Space space(spec, group.workloads, device);
    const std::optional<Point> point = space.default_point();
    if (point && !first && !space.is_stand_in(*point)) first = space.configuration(*point);
  }
  std::vector<CachedExpression> defaults;
  for (std::size_t i = 0; i < spec.parameters.size(); ++i) {
    const Parameter& parameter = spec.parameters[i];
    const bool varies =
        default_varies(spec, parameter) ||
        (!first && parameter.default_value && parameter.default_value->variables().empty());
    const Expression constant(first ? (*first)[i] : parameter.values[0]);
    defaults.push_back({parameter.name, (varies ? *parameter.default_value : constant).text()});
  }
  return defaults;
}

// The widest among its values.
std::string axis_type(const Spec& spec, std::size_t axis) {
  constexpr std::array<const char*, std::variant_size_v<Value>> kTypes{"bool", "integer", "float",
                                                                       "name"};
  std::size_t widest = 0;
  for (const Workload& workload : spec.workloads) widest = std::max(widest, workload[axis].index());
  return kTypes[widest];
}

std::vector<CachedExpression> launch_expressions(const Spec& spec) {
  const Launch& launch = *spec.launch;
  std::vector<CachedExpression> expressions;
  bool knowable = !reads_scored_axis(spec, launch.shared_bytes);
  const auto add = [&](const std::string& name, const std::vector<Expression>& extent) {
    for (std::size_t i = 0; i < extent.size(); ++i) {
      expressions.push_back({name + "." + "xyz"[i], extent[i].text()});
      knowable &= !reads_scored_axis(spec, extent[i]);
    }
  };
  add("block", launch.block);
  add("grid", launch.grid);
  expressions.push_back({"shared_bytes", launch.shared_bytes.text()});
  return knowable ? expressions : std::vector<CachedExpression>();
}

}  // namespace

KernelDefinition define_kernel(const Spec& spec, const NamedValues& device) {
  KernelDefinition definition{.name = spec.name,
                              .backend = spec.backend->name,
                              .has_baseline = spec.baseline.has_value(),
                              .defaults = default_expressions(spec, device)};
  for (const Parameter& parameter : spec.parameters)
    definition.parameters.push_back(parameter.name);
  for (std::size_t i = 0; i < spec.axes.size(); ++i) {
    const Axis& axis = spec.axes[i];
    if (axis.match == Match::scored) continue;
    definition.axes.push_back(
        {axis.name, std::string(name_of(axis.match)), axis_type(spec, i), axis.compiled_in});
  }
  for (const auto& [name, value] : spec.derived) {
    if (!reads_scored_axis(spec, value)) definition.derived.push_back({name, value.text()});
  }
  add_conditions(spec, device, definition);
  definition.limits = scalar_limits(spec);
  if (spec.launch) definition.launch = launch_expressions(spec);
  return definition;
}

}  // namespace tunewright::inline evaluate
