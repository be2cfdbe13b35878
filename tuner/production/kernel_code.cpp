#include "tuner/production/kernel_code.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "tuner/expression/expression.h"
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

Value KernelCode::stand_in(const std::string& name) const {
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

NamedValues KernelCode::default_of(const Block& block) const {
  const Expression::Resolver resolve = [&](const std::string& name) -> Node {
    if (const Value* value = find_value(block.compiled_axes, name)) return {.value = *value};
    const auto derived = std::ranges::find(definition.derived, name, &CachedExpression::name);
    if (derived != definition.derived.end()) return Expression(derived->text, resolve).root();
    const bool varies = name.starts_with("device.") ||
                        std::ranges::count(definition.axes, name, &CachedAxis::name) != 0;
    return {.value = varies ? stand_in(name) : name};
  };
  NamedValues values;
  for (const auto& [name, text] : definition.defaults)
    values.emplace_back(name, Expression(text, resolve).evaluate({}));
  return values;
}

}  // namespace tunewright
