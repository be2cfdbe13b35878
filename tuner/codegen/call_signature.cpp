#include "tuner/codegen/call_signature.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "tuner/device/backend.h"
#include "tuner/device/bind.h"
#include "tuner/evaluate/spans.h"
#include "tuner/expression/syntax.h"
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
  CallSignature::Parameter parameter{argument.name, scalar};
  const Bindings bindings = spec.bind({}, spec.workloads[0], {});
  const ScalarType type = type_of(argument, bindings).scalar;
  if (values.size() == 1 && values[0].variables().empty() && argument.type.variables().empty() &&
      !info(type).is_float && type != ScalarType::boolean)
    parameter.only_value = values[0].integer(bindings);
  return parameter;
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
    for (const Argument& argument : spec.arguments)
      overload.types.push_back(type_of(argument, bindings));
  }
}

}  // namespace tunewright::inline codegen
