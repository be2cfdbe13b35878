#include "tuner/run/definition.h"

#include <algorithm>

#include "tuner/space/space.h"

namespace tunewright {
namespace {

// Production cannot know a scored axis, so it cannot evaluate what reads one.
bool is_knowable(const Spec& spec, const Expression& expression) {
  for (std::size_t i = 0; i < spec.axes.size(); ++i) {
    if (spec.axes[i].match == Match::scored && expression.reads(spec.axis_slot(i))) return false;
  }
  return true;
}

bool default_varies(const Spec& spec, const Parameter& parameter) {
  return parameter.default_value && !parameter.default_value->variables().empty() &&
         is_knowable(spec, *parameter.default_value);
}

// The others held for every winner, and hold wherever it is used.
bool may_break_later(const Spec& spec, const Expression& constraint) {
  for (std::size_t i = 0; i < spec.parameters.size(); ++i) {
    if (constraint.reads(i) && default_varies(spec, spec.parameters[i])) return true;
  }
  return spec.reads_workload(constraint) || spec.reads_device(constraint);
}

// A default that the spec leaves open is that of the first workload that has one.
std::vector<CachedExpression> default_expressions(const Spec& spec, const NamedValues& device) {
  std::optional<Configuration> first;
  for (const WorkloadGroup& group : group_workloads(spec, device)) {
    const Space space(spec, group.workloads, device);
    const std::optional<Point> point = space.default_point();
    if (point && !first) first = space.configuration(*point);
  }
  std::vector<CachedExpression> defaults;
  for (std::size_t i = 0; i < spec.parameters.size(); ++i) {
    const Parameter& parameter = spec.parameters[i];
    const bool varies = default_varies(spec, parameter);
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
  bool knowable = is_knowable(spec, launch.shared_bytes);
  const auto add = [&](const std::string& name, const std::vector<Expression>& extent) {
    for (std::size_t i = 0; i < extent.size(); ++i) {
      expressions.push_back({name + "." + "xyz"[i], extent[i].text()});
      knowable &= is_knowable(spec, extent[i]);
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
                              .backend = std::string(name_of(spec.backend)),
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
    if (is_knowable(spec, value)) definition.derived.push_back({name, value.text()});
  }
  for (const Expression& requirement : spec.requirements) {
    if (is_knowable(spec, requirement)) definition.requirements.push_back(requirement.text());
  }
  for (const Expression& constraint : spec.constraints) {
    if (may_break_later(spec, constraint) && is_knowable(spec, constraint)) {
      definition.constraints.push_back(constraint.text());
    }
  }
  if (spec.launch) definition.launch = launch_expressions(spec);
  return definition;
}

}  // namespace tunewright
