#include "tuner/codegen/header.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tunewright/attribute_numbers.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "tuner/codegen/cpp_text.h"
#include "tuner/expression/scalar_type.h"
#include "tuner/support/errors.h"
#include "tuner/support/hash.h"

extern "C" const char tunewright_header_support[];
extern "C" const char tunewright_header_queries[];
extern "C" const char tunewright_header_launcher[];

namespace tunewright::inline codegen {
namespace {

std::string_view axis_type(const CachedAxis& axis) {
  if (axis.type == "name") return axis.compiled_in ? "class" : "const char*";
  if (axis.type == "integer") return axis.compiled_in ? "std::int64_t" : "Count";
  // C++17 has no template arguments that are floats.
  if (axis.type == "float") return axis.compiled_in ? "class" : "double";
  return "bool";
}

// These depend only on the spec, so they are the same in every header of the kernel.
std::string lasting_types(const KernelCode& kernel) {
  const KernelDefinition& definition = kernel.definition;
  std::vector<std::string> fields;
  std::string members, tags;
  for (std::size_t i = 0; i < definition.parameters.size(); ++i) {
    fields.push_back(fmt::format("TunewrightField{}", i));
    members += fmt::format("  static constexpr {} {} = decode(TunewrightField{}{{}});\n",
                           kernel.is_flag(i) ? "bool" : "auto",
                           cpp_identifier(definition.parameters[i]), i);
  }
  std::set<std::string> names;
  for (const Block& block : kernel.blocks) {
    for (const auto& [axis, value] : block.compiled_axes) {
      // The host has no types for the 8-bit floats, so they get a tag like any other name.
      const auto type = find_scalar_type(to_text(value));
      if (!is_name(value) || (type && *type < ScalarType::e4m3) ||
          !names.insert(to_text(value)).second)
        continue;
      const std::string tag = cpp_identifier(to_text(value));
      tags += fmt::format(
          "namespace names {{\nstruct {} {{\n  static constexpr const char* name = "
          "{};\n}};\n}}\n\n",
          tag == "name" ? "name_" : tag, cpp_string(to_text(value)));
    }
  }
  return fmt::format(
      "template <class>\nstruct Configuration;\n\ntemplate <class {0}>\nstruct "
      "Configuration<Fields<Sentinel, {1}>> : Fields<Sentinel, {1}> {{\n{2}}};\n\n{3}",
      fmt::join(fields, ", class "), fmt::join(fields, ", "), members, tags);
}

std::string input_and_output_types(const KernelDefinition& definition) {
  std::string text = "struct Workload {\n";
  for (const CachedAxis& axis : definition.axes) {
    if (!axis.compiled_in)
      text += fmt::format("  {} {};\n", axis_type(axis), cpp_identifier(axis.name));
  }
  text += "};\n\nstruct Derived {\n";
  for (const CachedExpression& value : definition.derived)
    text += "  Scalar " + cpp_identifier(value.name) + ";\n";
  return text + "};\n\n";
}

// A spec may spell a scalar type as C++ does, and the caller then passes that type.
const std::map<std::string, std::string> kCppSpellings{
    {"float", "f32"},          {"double", "f64"}, {"half", "f16"},     {"__half", "f16"},
    {"__nv_bfloat16", "bf16"}, {"short", "i16"},  {"int", "i32"},      {"long", "i64"},
    {"unsigned", "u32"},       {"int8_t", "i8"},  {"int16_t", "i16"},  {"int32_t", "i32"},
    {"int64_t", "i64"},        {"uint8_t", "u8"}, {"uint16_t", "u16"}, {"uint32_t", "u32"},
    {"uint64_t", "u64"},       {"c64", "f32x2"},  {"c128", "f64x2"},   {"float2", "f32x2"},
    {"float4", "f32x4"}};

std::string compiled_axis(const KernelCode& kernel, std::size_t i) {
  const CachedAxis& axis = kernel.definition.axes[i];
  if (axis.type != "name")
    return fmt::format("Scalar::of(Axis{}{})", i, axis.type == "float" ? "::value" : "");
  std::set<Value> values;
  for (const Block& block : kernel.blocks)
    values.insert(*find_value(block.compiled_axes, axis.name));
  const std::string given = fmt::format("Scalar::of(detail::name_of<Axis{}>())", i);
  std::string text = given;
  for (const auto& [spelling, type] : kCppSpellings) {
    if (!values.contains(spelling) || values.contains(type)) continue;
    text = fmt::format("scalar::choose(scalar::equal({}, {}), {}, {})", given, cpp_scalar(type),
                       cpp_scalar(spelling), text);
  }
  return text;
}

std::vector<std::string> default_arguments(const KernelCode& kernel) {
  const std::vector<CachedAxis>& axes = kernel.definition.axes;
  std::vector<std::string> texts;
  for (const std::string& name : kernel.inputs_of_default()) {
    const std::size_t i = texts.size();
    if (name.empty()) {
      texts.emplace_back("detail::kUnknown");
    } else {
      texts.push_back(i < axes.size() && axes[i].compiled_in ? compiled_axis(kernel, i)
                                                             : cpp_scalar(kernel.stand_in(name)));
    }
  }
  return texts;
}

// The kernel with its compiled axes bound, as detail::Dispatcher takes it.
std::string case_struct(const KernelCode& kernel) {
  std::vector<std::string> compiled, all;
  for (const CachedAxis& axis : kernel.definition.axes) {
    all.push_back(axis.compiled_in ? compiled_axis(kernel, all.size())
                                   : "Scalar::of(workload." + cpp_identifier(axis.name) +
                                         (axis.type == "integer" ? ".value)" : ")"));
    if (axis.compiled_in) compiled.push_back(all.back());
  }
  return fmt::format(R"(template <class{}>
struct Case {{
  static constexpr detail::Scalars<{}> kValues{};
  static constexpr int kBlock = detail::position_among(kValues, generated::Kernel::kBlocks);
  using Kernel = generated::Kernel;
  using Block = generated::Block<kBlock>;

  struct Defaults {{
    static constexpr Scalar kInputs[] = {{{}}};
    static constexpr auto kValues = Kernel::defaults(kInputs);
  }};
  using Default = Configuration<detail::Encoded<Defaults>>;

  static detail::Scalars<{}> axes_of([[maybe_unused]] const Workload& workload) {{ return {}; }}
}};

)",
                     declared_axes(kernel.definition), compiled.size(), cpp_array(compiled),
                     fmt::join(default_arguments(kernel), ", "), all.size(), cpp_array(all));
}

bool reads_numbered_attributes(const KernelDefinition& definition) {
  return std::ranges::any_of(
      Formulas(definition, Formulas::Parameters::given).attributes,
      [](const std::string& name) { return name.starts_with(TW_NUMBERED_PREFIX); });
}

std::string public_names(const KernelDefinition& definition, const HeaderText& backend) {
  const std::string declared = declared_axes(definition), passed = passed_axes(definition);
  const auto dispatch = [&](std::string_view parameter, std::string_view device) {
    return fmt::format(R"(template <{}>
Match dispatch({}const Workload& workload, Function&& function) {{
  return detail::Dispatcher<generated::Case<void{}>>::dispatch({}, workload, function);
}}
)",
                       (declared + ", class Function").substr(2), parameter, passed, device);
  };
  const bool completes =
      !backend.device_completion.empty() && reads_numbered_attributes(definition);
  std::string text = fmt::format(
      "{}{}using Default = typename generated::Case<void{}>::Default;\n\n{}",
      completes ? backend.device_completion : "",
      declared.empty() ? "" : fmt::format("template <{}>\n", declared.substr(2)), passed,
      dispatch("const Device& device, ", completes ? "completed(device)" : "device"));
  if (backend.macro.empty()) return text;
  // A namespace cannot be a template argument.
  const std::string as_type = fmt::format(
      R"(
struct Tunings {{
  static constexpr std::size_t kCompiledAxes = {0};
  template <{1}>
  static Match dispatch({2}const Workload& workload, Function&& function) {{
    return detail::Dispatcher<generated::Case<void{3}>>::dispatch({4}, workload, function);
  }}
}};
)",
      std::ranges::count_if(definition.axes, &CachedAxis::compiled_in),
      (declared + ", class Function").substr(2), backend.device_parameter, passed, backend.device);
  text += fmt::format("\n#ifdef {}\n{}{}#endif\n", backend.macro,
                      dispatch(backend.device_parameter, backend.device), as_type);
  return text;
}

// Named by its content, so that parts of one program may be built with different caches.
std::string kernel_namespace(const KernelCode& kernel, const HeaderText& backend) {
  const std::string tuned = input_and_output_types(kernel.definition) +
                            "namespace generated {\n\nusing KernelWorkload = Workload;\n\n" +
                            generate_tables(kernel) + case_struct(kernel) +
                            "}  // namespace generated\n\n" +
                            public_names(kernel.definition, backend) + kernel.launcher;
  // A macro kernel's source may have defined its parameters.
  std::string hide_macros, restore_macros;
  for (const std::string& parameter : kernel.definition.parameters) {
    hide_macros +=
        fmt::format("#pragma push_macro(\"{0}\")\n#undef {0}\n", cpp_identifier(parameter));
    restore_macros += fmt::format("#pragma pop_macro(\"{}\")\n", cpp_identifier(parameter));
  }
  return fmt::format(R"(#ifndef TUNEWRIGHT_TUNED_{2}
#define TUNEWRIGHT_TUNED_{2}
{4}
namespace tunewright::tunings::{0} {{

{1}inline namespace tuned_{2} {{

{3}
}}  // namespace tuned_{2}
}}  // namespace tunewright::tunings::{0}

{5}#endif

)",
                     cpp_identifier(kernel.definition.name), lasting_types(kernel),
                     digest(tuned).substr(0, 8), tuned, hide_macros, restore_macros);
}

}  // namespace

std::string declared_axes(const KernelDefinition& kernel) {
  std::string text;
  for (std::size_t i = 0; i < kernel.axes.size(); ++i) {
    if (kernel.axes[i].compiled_in)
      text += fmt::format(", {} Axis{}", axis_type(kernel.axes[i]), i);
  }
  return text;
}

std::string passed_axes(const KernelDefinition& kernel) {
  std::string text;
  for (std::size_t i = 0; i < kernel.axes.size(); ++i) {
    if (kernel.axes[i].compiled_in) text += fmt::format(", Axis{}", i);
  }
  return text;
}

std::string generate_header(std::span<const KernelCode> kernels, const Context& context) {
  std::map<std::string, std::string> names;
  std::string code;
  bool queries = false;
  std::map<std::string, HeaderText> launching;  // by back end
  for (const KernelCode& kernel : kernels) {
    const std::string& name = kernel.definition.name;
    if (const auto [other, is_new] = names.emplace(cpp_identifier(name), name); !is_new) {
      throw InputError(
          fmt::format("the kernels '{}' and '{}' would both be '{}' in C++; rename one",
                      other->second, name, other->first));
    }
    // Imported results and a later release's back ends are served for a Device that is described.
    const Backend* known = context.find_backend(kernel.definition.backend);
    const HeaderText backend = known != nullptr ? known->header : HeaderText();
    code += kernel_namespace(kernel, backend);
    queries |= backend.always_queries_attributes || reads_numbered_attributes(kernel.definition);
    if (!kernel.launcher.empty()) launching[kernel.definition.backend] = backend;
  }
  std::string text = fmt::format("{}\n#pragma once\n\n", kHeaderMark), support;
  for (const auto& [name, backend] : launching) {
    for (const auto& [word, file] : backend.headers_by_word) {
      if (code.find(word) != std::string::npos) text += fmt::format("#include <{}>\n\n", file);
    }
    support += without_project_includes(backend.launcher_support);
  }
  text += without_project_includes(tunewright_header_support);
  if (queries) text += without_project_includes(tunewright_header_queries);
  if (!launching.empty()) text += without_project_includes(tunewright_header_launcher);
  return text + support + code;
}

}  // namespace tunewright::inline codegen
