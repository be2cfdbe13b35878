#include "tuner/codegen/call_signature.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "tuner/device/backend.h"
#include "tuner/device/bind.h"
#include "tuner/evaluate/scored_conditions.h"
#include "tuner/evaluate/spans.h"
#include "tuner/expression/syntax.h"
#include "tuner/judge/patterns.h"
#include "tuner/support/errors.h"
#include "tuner/tunings/spec_fit.h"

namespace tunewright::inline codegen {
namespace {

CallSignature::Parameter parameter_for(const Spec& spec, const Argument& argument) {
  using enum CallSignature::Parameter::Kind;
  if (argument.struct_type || spec.reads_parameters(argument.type))
    throw InputError(
        fmt::format("{}: '{}' is a struct or has a tuned type, so it can be passed only from C++",
                    argument.origin, argument.name));
  if (argument.null_pointer) return {argument.name, null_pointer};
  if (argument.role != Role::scalar)
    return {argument.name,
            !argument.size    ? storage
            : argument.passed ? buffer
                              : constant_buffer,
            argument.role != Role::in};
  const std::vector<Expression> values = argument.values();
  if (std::ranges::any_of(values,
                          [&](const Expression& value) { return spec.reads_parameters(value); }))
    return {argument.name, supplied};
  return {argument.name, scalar};
}

[[noreturn]] void refuse_unknown(const Argument& argument, std::string_view what) {
  throw InputError(
      fmt::format("{}: {} of '{}' cannot be checked in a call, so it can be passed only from C++",
                  argument.origin, what, argument.name));
}

std::vector<std::optional<std::uint64_t>> fixed_lanes_of(const Spec& spec, const Argument& argument,
                                                         DataType type) {
  std::vector<std::optional<std::uint64_t>> lanes(type.lanes);
  if (info(type.scalar).is_float) return lanes;
  std::vector<Expression> values = argument.values();
  values.resize(type.lanes, argument.value);
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    if (reads_scored_axis(spec, values[i]) || values[i].reads(spec.block_slot(), SIZE_MAX))
      refuse_unknown(argument, "the value");
    if (values[i].variables().empty()) lanes[i] = encode_value(values[i].evaluate({}), type.scalar);
  }
  return lanes;
}

std::size_t constant_count_of(const Spec& spec, const Argument& argument,
                              const Bindings& bindings) {
  for (const auto& variable : argument.size->variables()) {
    const std::size_t slot = variable.slot;
    const bool is_axis = slot >= spec.axis_slot(0) && slot < spec.block_slot();
    if (!is_axis || !spec.axes[slot - spec.axis_slot(0)].compiled_in)
      refuse_unknown(argument, "the size");
  }
  return argument.size->integer(bindings);
}

CallSignature::Axis axis_for(const Spec& spec, const CachedAxis& about) {
  CallSignature::Axis axis{about};
  for (std::size_t i = 0; i < spec.arguments.size(); ++i) {
    const Argument& argument = spec.arguments[i];
    const Node& given = (argument.size ? *argument.size : argument.value).root();
    if (given.kind != Node::Kind::variable || given.name != about.name ||
        !argument.more_values.empty())
      continue;
    // A buffer may be longer than it need be, so a scalar says more.
    if (!axis.parameter ||
        (argument.role == Role::scalar && spec.arguments[*axis.parameter].role != Role::scalar))
      axis.parameter = i;
  }
  std::set<Value> values;
  for (const Workload& workload : spec.workloads)
    values.insert(*find_value(spec.name_workload(workload), about.name));
  if (values.size() == 1) axis.only_value = *values.begin();
  return axis;
}

}  // namespace

CallSignature::CallSignature(const Spec& spec, const CachedKernel& kernel)
    : name(spec.name), is_on_host(!backend_of(spec).has_streams) {
  for (const Argument& argument : spec.arguments)
    parameters.push_back(parameter_for(spec, argument));
  for (const CachedAxis& axis : kernel.definition.axes) axes.push_back(axis_for(spec, axis));

  std::set<NamedValues> compiled;
  for (const Workload& workload : spec.workloads)
    compiled.insert(compiled_axes_of(kernel.definition, spec.name_workload(workload)));
  for (const CacheEntry& entry : kernel.entries) {
    if (entry.doubt.empty()) compiled.insert(compiled_axes_of(kernel.definition, entry.workload));
  }
  for (const NamedValues& values : compiled) {
    Overload& overload = overloads.emplace_back(Overload{values});
    const Bindings bindings = spec.bind({}, workload_in_spec(spec, values), {});
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      const Argument& argument = spec.arguments[i];
      const DataType type = overload.types.emplace_back(type_of(argument, bindings));
      overload.fixed_lanes.emplace_back();
      if (parameters[i].kind == Parameter::Kind::scalar)
        overload.fixed_lanes[i] = fixed_lanes_of(spec, argument, type);
      const bool is_constant = parameters[i].kind == Parameter::Kind::constant_buffer;
      overload.constant_bytes.push_back(
          is_constant ? type.bytes() * constant_count_of(spec, argument, bindings) : 0);
    }
  }
}

}  // namespace tunewright::inline codegen
