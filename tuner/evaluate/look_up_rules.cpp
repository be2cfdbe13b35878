#include "tuner/evaluate/look_up_rules.h"

#include <algorithm>

namespace tunewright::inline evaluate {
namespace {

using tunings::detail::kUnknown;

bool all_hold(const std::vector<Formulas::Slot>& conditions, const std::vector<Scalar>& values) {
  return std::ranges::all_of(
      conditions, [&](Formulas::Slot slot) { return tunings::detail::is_satisfied(values[slot]); });
}

bool can_run(const Formulas& formulas, const std::vector<Scalar>& values) {
  tunings::detail::LaunchNumbers launch;
  for (std::size_t i = 0; i < formulas.launch.size(); ++i) {
    if (!launch.set(i, values[formulas.launch[i]])) return false;
  }
  return all_hold(formulas.requirements, values) && all_hold(formulas.constraints, values);
}

}  // namespace

LookUpRules::LookUpRules(KernelDefinition kernel)
    : kernel_(std::move(kernel)),
      given_(kernel_, Formulas::Parameters::given),
      defaults_(kernel_, Formulas::Parameters::defaults) {}

std::vector<Scalar> LookUpRules::evaluate(const Formulas& formulas, const NamedValues& parameters,
                                          const NamedValues& workload,
                                          const NamedValues& attributes) const {
  std::vector<Scalar> inputs;
  const auto add = [&](const NamedValues& among, const std::string& name) {
    const Value* value = find_value(among, name);
    inputs.push_back(value != nullptr ? to_scalar(*value) : kUnknown);
  };
  for (const CachedAxis& axis : kernel_.axes) add(workload, axis.name);
  inputs.insert(inputs.end(), {kUnknown, Scalar::of(std::int64_t{0})});
  for (const std::string& name : kernel_.parameters) add(parameters, name);
  for (const std::string& name : formulas.attributes) add(attributes, name);

  std::vector<Scalar> values;
  values.reserve(formulas.steps.size());
  for (const auto& [operation, operands, input, constant] : formulas.steps) {
    if (operation != nullptr) {
      values.push_back(
          operation->apply(values[operands[0]], values[operands[1]], values[operands[2]]));
    } else {
      values.push_back(input ? inputs[*input] : constant ? to_scalar(*constant) : kUnknown);
    }
  }
  return values;
}

bool LookUpRules::allows(const std::optional<NamedValues>& parameters, const NamedValues& workload,
                         const NamedValues& attributes) const {
  if (!parameters) return all_hold(given_.requirements, evaluate(given_, {}, workload, attributes));
  return can_run(given_, evaluate(given_, *parameters, workload, attributes));
}

std::optional<NamedValues> LookUpRules::default_at(const NamedValues& workload,
                                                   const NamedValues& attributes) const {
  const std::vector<Scalar> values = evaluate(defaults_, {}, workload, attributes);
  if (!can_run(defaults_, values) || !all_hold(defaults_.limits, values)) return std::nullopt;
  NamedValues parameters;
  for (std::size_t i = 0; i < kernel_.parameters.size(); ++i) {
    const Scalar value = values[defaults_.parameters[i]];
    if (value.kind() > Scalar::Kind::name) return std::nullopt;
    parameters.emplace_back(kernel_.parameters[i], to_value(value));
  }
  return parameters;
}

}  // namespace tunewright::inline evaluate
