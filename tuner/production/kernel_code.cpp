#include "tuner/production/kernel_code.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "tuner/cache/evaluator.h"
#include "tuner/expression/syntax.h"
#include "tuner/support/errors.h"

namespace tunewright {

std::size_t Block::variant_of(const CacheEntry& entry) const {
  return std::ranges::find(winners, entry.parameters) - winners.begin();
}

NamedValues compiled_axes_of(const KernelDefinition& kernel, const NamedValues& workload) {
  NamedValues values;
  for (const CachedAxis& axis : kernel.axes) {
    if (!axis.compiled_in) continue;
    values.emplace_back(axis.name, *find_value(workload, axis.name));
  }
  return values;
}

KernelCode::KernelCode(const CachedKernel& kernel, std::span<const CachedDevice> all_devices,
                       std::span<const NamedValues> more_workloads)
    : definition(kernel.definition) {
  const auto block_for = [&](const NamedValues& workload) -> Block& {
    const NamedValues axes = compiled_axes_of(definition, workload);
    const auto found = std::ranges::find(blocks, axes, &Block::compiled_axes);
    return found != blocks.end() ? *found : blocks.emplace_back(Block{axes});
  };
  for (const CacheEntry& entry : kernel.entries) {
    Block& block = block_for(entry.workload);
    block.entries.push_back(entry);
    if (block.variant_of(entry) == block.winners.size()) block.winners.push_back(entry.parameters);
  }
  for (const NamedValues& workload : more_workloads) block_for(workload);
  for (const CachedDevice& device : all_devices) {
    if (std::ranges::count(kernel.entries, device.model, &CacheEntry::device) != 0)
      devices.push_back(device);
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
    for (const std::optional<NamedValues>& winner : block.winners) {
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
  if (!devices.empty()) {
    const CacheEntry& first = blocks[0].entries[0];
    const Value* value = name.starts_with("device.") ? find_value(attributes_of(first.device),
                                                                  name.substr(name.find('.') + 1))
                                                     : find_value(first.workload, name);
    if (value != nullptr) return *value;
  }
  throw InputError(
      fmt::format("the default of '{}' reads '{}', so it must be tuned before a header can hold it",
                  definition.name, name));
}

std::optional<std::string> KernelCode::warning_of_default() const {
  const std::vector<std::string> names = inputs_of_default();
  NamedValues fixed;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const bool compiled_in = i < definition.axes.size() && definition.axes[i].compiled_in;
    if (!names[i].empty() && !compiled_in) fixed.emplace_back(names[i], stand_in(names[i]));
  }
  if (fixed.empty()) return std::nullopt;
  return fmt::format(
      "{}: a header's default is a type, so where no entry fits, it is always the default for {}",
      definition.name, to_text(fixed));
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

}  // namespace tunewright
