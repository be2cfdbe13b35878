#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "tuner/cache/tree_builder.h"
#include "tuner/codegen/cpp_text.h"
#include "tuner/codegen/header.h"
#include "tuner/evaluate/spans.h"
#include "tuner/support/json.h"

namespace tunewright::inline codegen {
namespace {

template <class Range, class Spell>
std::vector<std::string> spell_each(const Range& items, const Spell& spell) {
  std::vector<std::string> texts;
  texts.reserve(std::size(items));
  for (const auto& item : items) texts.push_back(spell(item));
  return texts;
}

std::string scalars(const NamedValues& values) {
  return cpp_array(spell_each(values, [](const auto& named) { return cpp_scalar(named.second); }));
}

std::string table(std::string_view type, std::string_view name,
                  const std::vector<std::string>& items, std::string_view separator = ", ") {
  return fmt::format("  static constexpr std::array<{}, {}> {}{};\n", type, items.size(), name,
                     cpp_array(items, separator));
}

constexpr std::string_view kNextRow = ",\n      ";

std::string model_table(const KernelCode& kernel, const Formulas& formulas) {
  const auto spell = [&](const CachedDevice& device) {
    const auto attribute = [&](const std::string& name) {
      const Value* value = find_value(device.attributes, name);
      return value != nullptr ? cpp_scalar(*value) : "detail::kUnknown";
    };
    const DeviceModel& model = device.model;
    return fmt::format("{{{}, {}, {}, {}, {}, {}}}", cpp_string(model.backend),
                       cpp_string(model.name), cpp_string(model.architecture),
                       model.multiprocessors, model.memory_bytes,
                       cpp_array(spell_each(formulas.attributes, attribute)));
  };
  return table(fmt::format("detail::TunedModel<{}>", formulas.attributes.size()), "kModels",
               spell_each(kernel.devices, spell), kNextRow);
}

std::string all_satisfied(const std::vector<Formulas::Slot>& conditions) {
  std::string text = "true";
  for (const Formulas::Slot slot : conditions)
    text += " && detail::is_satisfied(" + cpp_slot(slot) + ")";
  return text;
}

std::string validity_functions(const Formulas& given) {
  std::vector<Formulas::Slot> checked = given.constraints;
  std::string launchable;
  for (std::size_t i = 0; i < given.launch.size(); ++i) {
    checked.push_back(given.launch[i]);
    launchable += fmt::format(" && launch.set({}, {})", i, cpp_slot(given.launch[i]));
  }
  return fmt::format(R"(
  static bool is_served([[maybe_unused]] const Scalar* in) {{
{}    return {};
  }}

  static bool scalars_fit([[maybe_unused]] const Scalar* in) {{
{}    return {};
  }}

  static bool is_valid([[maybe_unused]] const Scalar* in, detail::LaunchNumbers& launch) {{
{}    launch.known = {};
    return {}{};
  }}
)",
                     cpp_steps(given, given.requirements), all_satisfied(given.requirements),
                     cpp_steps(given, given.limits), all_satisfied(given.limits),
                     cpp_steps(given, checked), !given.launch.empty(),
                     all_satisfied(given.constraints), launchable);
}

std::string value_functions(const Formulas& given) {
  return fmt::format(R"(
  static Derived derive([[maybe_unused]] const Scalar* in) {{
{}    return {{{}}};
  }}

  static constexpr detail::Scalars<{}> defaults([[maybe_unused]] const Scalar* in) {{
{}    return {};
  }}
)",
                     cpp_steps(given, given.derived),
                     fmt::join(spell_each(given.derived, cpp_slot), ", "), given.defaults.size(),
                     cpp_steps(given, given.defaults),
                     cpp_array(spell_each(given.defaults, cpp_slot)));
}

std::string cpp_double(double number) {
  if (std::isinf(number)) return number > 0 ? "HUGE_VAL" : "-HUGE_VAL";
  return to_text(Value(number));
}

// The bounds of all the spans of one table.
class SpanTable {
 public:
  SpanTable(const KernelDefinition& definition, std::string name)
      : definition_(definition), name_(std::move(name)) {}

  // Gives its SpanView.
  std::string add(const CacheEntry& entry) {
    std::string view = fmt::format("{{{}.data() + {}, {}}}", name_, bounds_.size(),
                                   cpp_double(entry.span.most_growth));
    for (const CachedAxis& axis : definition_.axes) {
      if (axis.match != "nearest") continue;
      const auto [low, high] = interval_of(entry.span, axis.name);
      bounds_.push_back(fmt::format("{{{}, {}, {}}}", cpp_double(low), cpp_double(high),
                                    cpp_double(to_double(*find_value(entry.workload, axis.name)))));
    }
    return view;
  }

  std::string text() const { return table("detail::Bounds", name_, bounds_); }

 private:
  const KernelDefinition& definition_;
  std::string name_;
  std::vector<std::string> bounds_;
};

std::size_t model_of(const KernelCode& kernel, const CacheEntry& entry) {
  return std::ranges::find(kernel.devices, entry.device, &CachedDevice::model) -
         kernel.devices.begin();
}

std::string failure_tables(const KernelCode& kernel) {
  SpanTable spans(kernel.definition, "kFailureBounds");
  std::vector<std::string> values, rows;
  for (const Failure& failure : kernel.default_failures) {
    rows.push_back(fmt::format("{{{}, {}, {}, kFailedWorkloads.data() + {}, {}}}",
                               model_of(kernel, failure.record), failure.is_wrong_result,
                               cpp_string(failure.reason), values.size(),
                               spans.add(failure.record)));
    for (const auto& [axis, value] : failure.record.workload) values.push_back(cpp_scalar(value));
  }
  return spans.text() + table("Scalar", "kFailedWorkloads", values) +
         table("detail::DefaultFailure", "kFailures", rows, kNextRow);
}

std::string axis_order(const KernelDefinition& definition) {
  const TreeBuilder builder(definition.axes);
  return table("std::size_t", "kAxisOrder",
               spell_each(builder.axes, [](std::size_t axis) { return std::to_string(axis); })) +
         fmt::format("  static constexpr std::size_t kExactAxes = {};\n", builder.exact_axes);
}

std::string tree_tables(const KernelCode& kernel, const Block& block) {
  const auto spell_range = [](tunings::detail::NodeRange range) {
    return fmt::format("{{{}, {}}}", range.first, range.count);
  };
  const auto value_of = [&](std::size_t entry, std::size_t axis) {
    return to_scalar(block.entries[entry].workload[axis].second);
  };
  TreeBuilder builder(kernel.definition.axes);
  std::vector<std::vector<std::size_t>> by_model(kernel.devices.size());
  for (std::size_t i = 0; i < block.entries.size(); ++i)
    by_model[model_of(kernel, block.entries[i])].push_back(i);
  const std::vector<std::string> roots = spell_each(
      by_model, [&](const auto& entries) { return spell_range(builder.add(entries, value_of)); });
  return table("detail::NodeRange", "kRoots", roots) +
         table("std::int64_t", "kKeys",
               spell_each(builder.keys, [](std::int64_t key) { return std::to_string(key); })) +
         table("detail::TreeNode", "kNodes",
               spell_each(builder.nodes,
                          [&](const tunings::detail::TreeNode& node) {
                            return fmt::format("{{{}, {}}}", spell_range(node.children),
                                               cpp_double(node.size));
                          })) +
         table("Scalar", "kNodeValues", spell_each(builder.values, [](Scalar value) {
                 return cpp_scalar(to_value(value));
               }));
}

std::string kernel_struct(const KernelCode& kernel) {
  const KernelDefinition& definition = kernel.definition;
  const Formulas formulas(definition, Formulas::Parameters::given);
  const auto compiled_count = std::ranges::count(definition.axes, true, &CachedAxis::compiled_in);
  return fmt::format(
             "struct Kernel {{\n  using Workload = KernelWorkload;\n  static constexpr const char* "
             "kName = {};\n  static constexpr bool kHasBaseline = {};\n",
             cpp_string(definition.name), definition.has_baseline) +
         table("const char*", "kAxes",
               spell_each(definition.axes,
                          [](const CachedAxis& axis) { return cpp_string(axis.name); })) +
         axis_order(definition) +
         table("const char*", "kParameters", spell_each(definition.parameters, cpp_string)) +
         table("const char*", "kAttributes", spell_each(formulas.attributes, cpp_string)) +
         model_table(kernel, formulas) + failure_tables(kernel) +
         table(fmt::format("detail::Scalars<{}>", compiled_count), "kBlocks",
               spell_each(kernel.blocks,
                          [](const Block& block) { return scalars(block.compiled_axes); }),
               kNextRow) +
         validity_functions(formulas) + value_functions(formulas) + "};\n\n";
}

// It holds no times, so that tuning again to the same winners rebuilds nothing.
std::string record_of(const KernelCode& kernel, const Block& block) {
  const KernelDefinition& definition = kernel.definition;
  Json::Value json;
  json["kernel"] = definition.name;
  json["backend"] = definition.backend;
  json["parameters"] = json_array(definition.parameters);
  json["compiled_axes"] = json["flags"] = Json::arrayValue;
  for (std::size_t i = 0; i < definition.parameters.size(); ++i) {
    if (kernel.is_flag(i)) json["flags"].append(definition.parameters[i]);
  }
  for (const CachedAxis& axis : definition.axes) {
    if (axis.compiled_in) json["compiled_axes"].append(axis.name);
    if (axis.type == "bool") json["flags"].append(axis.name);
  }
  json["workload"] = to_json(block.compiled_axes);
  Json::Value& variants = json["variants"] = Json::arrayValue;
  for (const CacheEntry& entry : block.entries) {
    Json::Value variant;
    variant["parameters"] = or_null(entry.parameters);
    variant["architecture"] = entry.device.architecture;
    variant["code_hash"] = entry.code_hash;
    variant["toolkit"] = entry.toolkit;
    if (std::count(variants.begin(), variants.end(), variant) == 0) variants.append(variant);
  }
  return cpp_string(std::string(kRecordMark) + compact_json(json));
}

// Sets `of_entry` to the rule of each of the block's entries.
std::string rule_table(const KernelCode& kernel, const Block& block,
                       std::vector<std::string>& of_entry) {
  of_entry.assign(block.entries.size(), "nullptr");
  std::vector<std::string> nodes;
  for (const SizeRule& rule : kernel.rules) {
    const auto positions = rule.positions_in(block.entries);
    if (!positions) continue;
    for (const std::uint32_t entry : *positions)
      of_entry[entry] = fmt::format("kRules.data() + {}", nodes.size());
    for (const auto& [over, under, next, threshold] : SizeRule::placed(rule.nodes, *positions))
      nodes.push_back(fmt::format("{{{}, {}, {}, {}}}", over, under, next, cpp_double(threshold)));
  }
  return nodes.empty() ? "" : table("detail::RuleNode", "kRules", nodes, kNextRow);
}

std::string block_struct(const KernelCode& kernel, const Block& block) {
  const KernelDefinition& definition = kernel.definition;
  const auto type = [](const std::optional<NamedValues>& winner) {
    if (!winner) return std::string("Baseline");
    return fmt::format(
        "Configuration<Fields<Sentinel, {}>>",
        fmt::join(spell_each(*winner, [](const auto& named) { return cpp_field(named.second); }),
                  ", "));
  };
  SpanTable spans(definition, "kBounds");
  std::vector<std::string> rule_of;
  const std::string rules = rule_table(kernel, block, rule_of);
  const std::vector<std::string> entries = spell_each(block.entries, [&](const CacheEntry& entry) {
    return fmt::format("{{{}, {}, {}, {}, {}, {}, {}}}", block.variant_of(entry.parameters),
                       !entry.parameters, entry.static_shared_bytes, spans.add(entry),
                       rule_of[&entry - block.entries.data()], scalars(entry.workload),
                       scalars(entry.parameters.value_or(NamedValues())));
  });
  const auto held_default = [&](const NamedValues& parameters) {
    return fmt::format("{{{}, {}}}", block.variant_of(parameters), scalars(parameters));
  };
  const std::size_t parameters = definition.parameters.size();
  return fmt::format(
      "{{\n  using Winners = detail::Variants<{}>;\n{}  static constexpr const char* kRecord = "
      "{};\n}};\n\n",
      fmt::join(spell_each(block.variants, type), kNextRow),
      tree_tables(kernel, block) + spans.text() + rules +
          table(fmt::format("detail::TunedEntry<{}, {}>", definition.axes.size(), parameters),
                "kEntries", entries, kNextRow) +
          table(fmt::format("detail::HeldDefault<{}>", parameters), "kOtherDefaults",
                spell_each(block.other_defaults, held_default), kNextRow),
      record_of(kernel, block));
}

}  // namespace

std::string generate_tables(const KernelCode& kernel) {
  std::string text =
      kernel_struct(kernel) + "template <int>\nstruct Block " + block_struct(kernel, {});
  for (std::size_t i = 0; i < kernel.blocks.size(); ++i) {
    text +=
        fmt::format("template <>\nstruct Block<{}> {}", i, block_struct(kernel, kernel.blocks[i]));
  }
  return text;
}

}  // namespace tunewright::inline codegen
