#include "tuner/tunings/kernel_code.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "tuner/cache/evaluator.h"
#include "tuner/evaluate/spans.h"
#include "tuner/expression/syntax.h"
#include "tuner/support/errors.h"
#include "tuner/tunings/possible_defaults.h"

namespace tunewright::inline tuning {

std::size_t Block::variant_of(const std::optional<NamedValues>& parameters) const {
  return std::ranges::find(variants, parameters) - variants.begin();
}

void Block::add_variant(const std::optional<NamedValues>& parameters) {
  if (variant_of(parameters) == variants.size()) variants.push_back(parameters);
}

KernelCode::KernelCode(const CachedKernel& kernel, std::span<const CachedDevice> all_devices,
                       std::span<const NamedValues> more_workloads)
    : definition(kernel.definition) {
  const auto block_for = [&](const NamedValues& workload) -> Block& {
    const NamedValues axes = compiled_axes_of(definition, workload);
    const auto found = std::ranges::find(blocks, axes, &Block::compiled_axes);
    return found != blocks.end() ? *found : blocks.emplace_back(Block{axes});
  };
  std::set<DeviceModel> models;
  std::vector<NamedValues> workloads;
  for (const CacheEntry& entry : kernel.entries) {
    Block& block = block_for(entry.workload);
    workloads.push_back(entry.workload);
    if (!entry.doubt.empty()) continue;
    block.entries.push_back(entry);
    block.add_variant(entry.parameters);
    models.insert(entry.device);
  }
  for (const Failure& failure : kernel.failures) {
    if (!failure.of_default) continue;
    default_failures.push_back(failure);
    models.insert(failure.record.device);
  }
  std::ranges::copy_if(all_devices, std::back_inserter(devices),
                       [&](const CachedDevice& device) { return models.contains(device.model); });
  workloads.insert(workloads.end(), more_workloads.begin(), more_workloads.end());
  for (const NamedValues& workload : workloads) block_for(workload);
  if (workloads.empty()) return;
  first_workload_ = workloads[0];
  if (!definition.has_baseline) add_other_defaults(workloads);
}

void KernelCode::add_other_defaults(std::span<const NamedValues> workloads) {
  const std::vector<std::string> inputs = inputs_of_default();
  for (Block& block : blocks) {
    std::vector<NamedValues> own;
    std::ranges::copy_if(workloads, std::back_inserter(own), [&](const NamedValues& workload) {
      return compiled_axes_of(definition, workload) == block.compiled_axes;
    });
    for (const NamedValues& parameters : possible_defaults(definition, inputs, own, devices)) {
      if (parameters == default_of(block)) continue;
      block.other_defaults.push_back(parameters);
      block.add_variant(parameters);
    }
  }
}

const NamedValues& KernelCode::attributes_of(const DeviceModel& model) const {
  return std::ranges::find(devices, model, &CachedDevice::model)->attributes;
}

bool KernelCode::is_flag(std::size_t parameter) const {
  const Node stated = parse_expression(definition.defaults[parameter].text);
  std::set<std::size_t> types;
  if (stated.kind == Node::Kind::constant) types.insert(stated.value.index());
  for (const Block& block : blocks) {
    for (const std::optional<NamedValues>& winner : block.variants) {
      if (winner) types.insert((*winner)[parameter].second.index());
    }
  }
  return types == std::set{Value(true).index()};
}

std::vector<std::string> KernelCode::inputs_of_default() const {
  const Formulas formulas(definition, Formulas::Parameters::defaults);
  const std::size_t first_attribute = formulas.first_attribute_input;
  std::vector<std::string> names(first_attribute + formulas.attributes.size());
  const std::vector<bool> needed = formulas.needed_for(formulas.parameters);
  for (Formulas::Slot slot = 0; slot < needed.size(); ++slot) {
    if (!needed[slot] || !formulas.steps[slot].input) continue;
    const std::size_t i = *formulas.steps[slot].input;
    names[i] = i < first_attribute ? definition.axes.at(i).name
                                   : "device." + formulas.attributes[i - first_attribute];
  }
  return names;
}

const Value& KernelCode::stand_in(const std::string& name) const {
  const Value* value = first_workload_ ? find_value(*first_workload_, name) : nullptr;
  if (name.starts_with("device.") && !devices.empty())
    value = find_value(devices[0].attributes, name.substr(name.find('.') + 1));
  if (value != nullptr) return *value;
  throw InputError(
      fmt::format("the default of '{}' reads '{}', so it must be tuned before a header can hold it",
                  definition.name, name));
}

NamedValues KernelCode::default_of(const Block& block) const try {
  std::vector<Scalar> inputs;
  for (const std::string& name : inputs_of_default()) {
    const Value* compiled = find_value(block.compiled_axes, name);
    inputs.push_back(name.empty() ? tunings::detail::kUnknown
                                  : to_scalar(compiled != nullptr ? *compiled : stand_in(name)));
  }
  const Formulas formulas(definition, Formulas::Parameters::defaults);
  Evaluator evaluator(formulas, {}, {.outputs = formulas.parameters});
  const Evaluator::Settled settled = evaluator.settle(inputs);
  const Evaluator::Frame unused{};
  NamedValues values;
  for (const std::string& name : definition.parameters)
    values.emplace_back(name, to_value(evaluator.output(values.size(), settled, unused)));
  return values;
} catch (const ExpressionError& error) {
  throw InputError(fmt::format("{} {}: the default cannot be evaluated: {}", definition.name,
                               to_text(block.compiled_axes), error.what()));
}

}  // namespace tunewright::inline tuning
