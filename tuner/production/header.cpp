#include "tuner/production/header.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "tuner/expression/scalar_type.h"
#include "tuner/production/cpp_text.h"
#include "tuner/support/errors.h"

extern "C" const char tunewright_device_model[];
extern "C" const char tunewright_this_device[];
extern "C" const char tunewright_header_support[];

namespace tunewright {
namespace {

std::string without_project_includes(const char* file) {
  std::istringstream lines(file);
  std::string text;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("#include \"")) text += line + "\n";
  }
  return text + "\n";
}

std::string_view cpp_type(const CachedAxis& axis) {
  if (axis.type == "name") return axis.compiled_in ? "class" : "std::string_view";
  if (axis.type == "integer") return "std::int64_t";
  return axis.type == "float" ? "double" : "bool";
}

std::string_view cpp_type(const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    return *integer == static_cast<int>(*integer) ? "int" : "std::int64_t";
  }
  if (is_name(value)) return "std::string_view";
  return std::holds_alternative<bool>(value) ? "bool" : "double";
}

// In the generated code, the nth axis that is compiled in is the template parameter `AxisN`.
class KernelWriter {
 public:
  KernelWriter(const CachedKernel& kernel, const std::vector<CachedDevice>& devices)
      : kernel_(kernel.definition), entries_(kernel.entries), devices_(devices) {
    for (std::size_t i = 0; i < kernel_.axes.size(); ++i) {
      if (!kernel_.axes[i].compiled_in) continue;
      declared_axes_ += fmt::format(", {} Axis{}", cpp_type(kernel_.axes[i]), i);
      passed_axes_ += fmt::format(", Axis{}", i);
    }
    for (const CacheEntry& entry : entries_) {
      if (std::ranges::count(variants_, entry.parameters) == 0)
        variants_.push_back(entry.parameters);
    }
  }

  std::string write() const {
    return fmt::format(
        "namespace tunewright::tunings::{0} {{\n\n{1}\nnamespace generated {{\n\n"
        "using namespace detail;\n\n{2}{3}{4}\n}}  // namespace generated\n\n{5}\n"
        "}}  // namespace tunewright::tunings::{0}\n\n",
        cpp_identifier(kernel_.name), workload_and_variants(), default_struct(), validity(),
        dispatcher(), public_names());
  }

 private:
  // What expressions may read, where the generated code stands.
  enum class Place { default_value, condition };

  std::string axis_value(std::size_t i) const {
    const CachedAxis& axis = kernel_.axes[i];
    if (!axis.compiled_in) return "value(workload." + cpp_identifier(axis.name) + ")";
    return fmt::format(fmt::runtime(axis.type == "name" ? "name_of<Axis{}>()" : "value(Axis{})"),
                       i);
  }

  static std::string constant(const Value& value) { return "value(" + cpp_literal(value) + ")"; }

  // A type cannot depend on what is known only at run time, so the first entry stands in for that.
  const CacheEntry& first_entry(const std::string& needed) const {
    if (!entries_.empty()) return entries_[0];
    throw InputError(
        fmt::format("the default of '{}' reads '{}', so it must be tuned before a "
                    "header can hold it",
                    kernel_.name, needed));
  }

  const NamedValues& attributes_of(const CacheEntry& entry) const {
    return std::ranges::find(devices_, entry.device, &CachedDevice::model)->attributes;
  }

  std::string attribute_value(const std::string& name, Place place) const {
    if (place == Place::default_value) {
      const Value* value = find_value(attributes_of(first_entry("device." + name)), name);
      return value != nullptr ? constant(*value) : "kError";
    }
    if (name == "name" || name == "architecture" || name == "multiprocessors" ||
        name == "memory_bytes") {
      return "value(device." + name + ")";
    }
    std::string choice = "(";
    for (std::size_t i = 0; i < devices_.size(); ++i) {
      const Value* value = find_value(devices_[i].attributes, name);
      if (value != nullptr) choice += fmt::format("tuned_on == {} ? {} : ", i, constant(*value));
    }
    return choice + "kError)";
  }

  std::string spell(const std::string& name, Place place) const {
    if (name.starts_with("device.")) return attribute_value(name.substr(name.find('.') + 1), place);
    if (std::ranges::count(kernel_.parameters, name) != 0) {
      return "value(Configuration::" + cpp_identifier(name) + ")";
    }
    const std::size_t axis =
        std::ranges::find(kernel_.axes, name, &CachedAxis::name) - kernel_.axes.begin();
    if (axis < kernel_.axes.size()) {
      const bool readable = place == Place::condition || kernel_.axes[axis].compiled_in;
      return readable ? axis_value(axis) : constant(first_entry(name).workload[axis].second);
    }
    const auto derived = std::ranges::find(kernel_.derived, name, &CachedExpression::name);
    return derived != kernel_.derived.end() ? translate(derived->text, place) : cpp_literal(name);
  }

  std::string translate(const std::string& text, Place place) const {
    return cpp_expression(parse_expression(text),
                          [&](const std::string& name) { return spell(name, place); });
  }

  std::string variant_name(const std::optional<NamedValues>& parameters) const {
    if (!parameters) return "Baseline";
    return fmt::format("Variant{}", std::ranges::find(variants_, parameters) - variants_.begin());
  }

  static std::string member(const std::string& name, const Value& value) {
    return fmt::format("  static constexpr {} {} = {};\n", cpp_type(value), cpp_identifier(name),
                       cpp_literal(value));
  }

  std::string workload_and_variants() const {
    std::string text = "struct Workload {\n";
    std::set<std::string> tags;
    for (std::size_t i = 0; i < kernel_.axes.size(); ++i) {
      const CachedAxis& axis = kernel_.axes[i];
      if (!axis.compiled_in)
        text += fmt::format("  {} {};\n", cpp_type(axis), cpp_identifier(axis.name));
      if (!axis.compiled_in || axis.type != "name") continue;
      for (const CacheEntry& entry : entries_) tags.insert(to_text(entry.workload[i].second));
    }
    text += "};\n";
    for (const std::string& tag : tags) {
      if (find_scalar_type(tag)) continue;
      text += fmt::format("\nnamespace names {{\nstruct {} {{\n{}}};\n}}\n", cpp_identifier(tag),
                          member("name", tag));
    }
    for (const std::optional<NamedValues>& parameters : variants_) {
      if (!parameters) continue;
      text += "\nstruct " + variant_name(parameters) + " {\n";
      for (const auto& [name, value] : *parameters) text += member(name, value);
      text += "};\n";
    }
    return text;
  }

  std::string default_struct() const {
    std::string text = fmt::format("template <class{}>\nstruct Default {{\n", declared_axes_);
    const auto sample = std::ranges::find_if(variants_, &std::optional<NamedValues>::has_value);
    for (std::size_t i = 0; i < kernel_.defaults.size(); ++i) {
      const auto& [name, expression] = kernel_.defaults[i];
      if (const Node node = parse_expression(expression); node.kind == Node::Kind::constant) {
        text += member(name, node.value);
        continue;
      }
      const std::string code = translate(expression, Place::default_value);
      const std::string type = sample != variants_.end()
                                   ? std::string(cpp_type((**sample)[i].second))
                                   : "std::conditional_t<std::is_class_v<decltype(" + code +
                                         ")>, std::string_view, int>";
      text += fmt::format("  static constexpr auto {} = static_cast<{}>({});\n",
                          cpp_identifier(name), type, code);
    }
    return text + "};\n\n";
  }

  // On a device that the cache does not know, conditions that read its attributes are skipped.
  std::string conjunction(const std::vector<std::string>& conditions) const {
    std::string text = "true";
    for (const std::string& condition : conditions) {
      const std::string code = translate(condition, Place::condition);
      const bool reads_attribute = code.find("kError") != std::string::npos;
      text += fmt::format(" &&\n         ({}truth({}))", reads_attribute ? "tuned_on < 0 || " : "",
                          code);
    }
    return text;
  }

  std::string validity() const {
    constexpr std::string_view kArguments =
        "[[maybe_unused]] const DeviceModel& device, [[maybe_unused]] int tuned_on,\n"
        "           [[maybe_unused]] const Workload& workload";
    return fmt::format(
        "template <class{0}>\nbool is_served({1}) {{\n  return {2};\n}}\n\n"
        "template <class Configuration{0}>\nbool is_valid({1}) {{\n  return {3};\n}}\n\n",
        declared_axes_, kArguments, conjunction(kernel_.requirements),
        conjunction(kernel_.constraints));
  }

  std::string matches(const CacheEntry& entry, bool compiled_in) const {
    std::string text = "true";
    for (std::size_t i = 0; i < kernel_.axes.size(); ++i) {
      const CachedAxis& axis = kernel_.axes[i];
      if (axis.match != "exact" || axis.compiled_in != compiled_in) continue;
      const Value& value = entry.workload[i].second;
      text += fmt::format(" && equal({}, {})", axis_value(i),
                          cpp_literal(axis.type == "name" ? Value(to_text(value)) : value));
    }
    return text;
  }

  std::string offer(const CacheEntry& entry) const {
    const auto device =
        std::ranges::find(devices_, entry.device, &CachedDevice::model) - devices_.begin();
    std::string condition = matches(entry, false), distance = "1";
    if (entry.parameters) {
      condition += fmt::format(" && is_valid<{}{}>(device, {}, workload)",
                               variant_name(entry.parameters), passed_axes_, device);
    }
    for (std::size_t i = 0; i < kernel_.axes.size(); ++i) {
      if (kernel_.axes[i].match != "nearest") continue;
      distance +=
          fmt::format(" * ratio({}, {})", axis_value(i), constant(entry.workload[i].second));
    }
    return fmt::format("    if ({}) {{\n      choice.offer({}, devices[{}], {}, {});\n    }}\n",
                       condition,
                       std::ranges::find(variants_, entry.parameters) - variants_.begin(), device,
                       distance, entry.exact_only);
  }

  // One block for each combination of compiled axes: another's winners might not even compile.
  std::string offers() const {
    std::map<std::string, std::vector<const CacheEntry*>> blocks;
    for (const CacheEntry& entry : entries_) blocks[matches(entry, true)].push_back(&entry);
    std::string text;
    for (const auto& [condition, entries] : blocks) {
      text += fmt::format("  if constexpr ({}) {{\n    Choice choice(device);\n", condition);
      std::set<std::string> cases;
      for (const CacheEntry* entry : entries) {
        text += offer(*entry);
        cases.insert(
            fmt::format("      case {}: function({}{{}}); return choice.match();\n",
                        std::ranges::find(variants_, entry->parameters) - variants_.begin(),
                        variant_name(entry->parameters)));
      }
      text +=
          fmt::format("    switch (choice.variant()) {{\n{}      default: break;\n    }}\n  }}\n",
                      fmt::join(cases, ""));
    }
    return text;
  }

  std::string dispatcher() const {
    std::string models;
    for (const auto& [model, attributes] : devices_) {
      models += fmt::format("      {{{}, {}, {}, {}, {}}},\n", cpp_string(model.backend),
                            cpp_string(model.name), cpp_string(model.architecture),
                            model.multiprocessors, model.memory_bytes);
    }
    const std::string fallback =
        kernel_.has_baseline
            ? "  function(Baseline{});\n"
            : fmt::format(
                  "  using Fallback = Default<void{0}>;\n"
                  "  if (!is_valid<Fallback{0}>(device, tuned_on, workload)) return "
                  "Match::unsupported;\n  function(Fallback{{}});\n",
                  passed_axes_);
    return fmt::format(
        "template <class Function{}>\n"
        "Match dispatch(const DeviceModel& device, const Workload& workload, Function& function) "
        "{{\n"
        "  static const std::array<DeviceModel, {}> devices{{{{\n{}  }}}};\n"
        "  const int tuned_on = position_of(device, devices);\n"
        "  if (!is_served<void{}>(device, tuned_on, workload)) return Match::unsupported;\n"
        "{}{}  return Match::none;\n}}\n",
        declared_axes_, devices_.size(), models, passed_axes_, offers(), fallback);
  }

  std::string public_names() const {
    const std::string leading = declared_axes_.empty() ? "" : declared_axes_.substr(2);
    std::string names;
    for (const CachedAxis& axis : kernel_.axes) names += axis.compiled_in ? " " + axis.name : "";
    return fmt::format(
        "{0}using Default = generated::Default<void{1}>;\n\n{3}"
        "template <{2}class Function>\n"
        "Match dispatch(const DeviceModel& device, const Workload& workload, Function&& function) "
        "{{\n"
        "  return generated::dispatch<Function{1}>(device, workload, function);\n}}\n",
        leading.empty() ? "" : "template <" + leading + ">\n", passed_axes_,
        leading.empty() ? "" : leading + ", ",
        names.empty() ? "" : "// Template arguments: " + cpp_string(names.substr(1)) + "\n");
  }

  const KernelDefinition& kernel_;
  const std::vector<CacheEntry>& entries_;
  const std::vector<CachedDevice>& devices_;
  std::string declared_axes_;  // ", class Axis0"
  std::string passed_axes_;    // ", Axis0"
  std::vector<std::optional<NamedValues>> variants_;
};

}  // namespace

std::string generate_header(const TuningCache& cache) {
  std::string text = "// Generated by `tunewright export`. Do not edit.\n#pragma once\n\n";
  for (const char* file :
       {tunewright_device_model, tunewright_this_device, tunewright_header_support}) {
    text += without_project_includes(file);
  }
  std::map<std::string, std::string> names;
  for (const CachedKernel& kernel : cache.kernels) {
    const std::string& name = kernel.definition.name;
    if (const auto [other, is_new] = names.emplace(cpp_identifier(name), name); !is_new) {
      throw InputError(
          fmt::format("the kernels '{}' and '{}' would both be '{}' in C++; rename one",
                      other->second, name, other->first));
    }
    text += KernelWriter(kernel, cache.devices).write();
  }
  return text;
}

}  // namespace tunewright
