#include <algorithm>

#include "tuner/spec/sections.h"

namespace tunewright::inline spec {
namespace {

// The expressions whose values end up in the generated source.
std::vector<Expression> compiled_expressions(const Spec& spec) {
  std::vector<Expression> expressions;
  for (const CodePattern& pattern : spec.callee.template_arguments) {
    for (const auto& part : pattern) {
      if (const auto* hole = std::get_if<Expression>(&part)) expressions.push_back(*hole);
    }
  }
  for (const NamedExpression& macro : spec.defines) expressions.push_back(macro.value);
  for (const Argument& argument : spec.arguments) expressions.push_back(argument.type);
  return expressions;
}

std::vector<Expression> run_time_expressions(const Spec& spec) {
  std::vector<Expression> expressions;
  expressions.reserve(spec.arguments.size());
  for (const Argument& argument : spec.arguments) {
    expressions.push_back(argument.size.value_or(argument.value));
  }
  if (spec.launch) {
    expressions.insert(expressions.end(), spec.launch->block.begin(), spec.launch->block.end());
    expressions.insert(expressions.end(), spec.launch->grid.begin(), spec.launch->grid.end());
    expressions.push_back(spec.launch->shared_bytes);
  }
  return expressions;
}

bool any_reads(const std::vector<Expression>& expressions, std::size_t slot) {
  return std::ranges::any_of(expressions, [&](const Expression& e) { return e.reads(slot); });
}

void add_define(const YamlNode& name, const YamlNode& value, Scope& scope, Spec& spec) {
  if (!is_identifier(name.text())) {
    name.fail("'" + name.text() + "' is no macro name; give a value as {MACRO: expression}");
  }
  if (std::ranges::count(spec.defines, name.text(), &NamedExpression::name) != 0) {
    name.fail("the macro '" + name.text() + "' is defined twice");
  }
  spec.defines.push_back({name.text(), scope.expression(value)});
}

void read_defines(const YamlNode& root, Scope& scope, Spec& spec) {
  for (const YamlNode& item : items_of(root, "defines")) {
    if (!item.is_map()) {
      add_define(item, item, scope, spec);
      continue;
    }
    for (const auto& [key, value] : item.entries()) add_define(key, value, scope, spec);
  }
  if (root.find("template") != nullptr) return;

  // A parameter that reached the code in no way would be tuned without effect.
  const bool listed = !spec.defines.empty();
  const auto compiled = compiled_expressions(spec), run_time = run_time_expressions(spec);
  for (std::size_t i = 0; i < spec.parameters.size(); ++i) {
    if (listed && (any_reads(compiled, i) || any_reads(run_time, i))) continue;
    const std::string& name = spec.parameters[i].name;
    spec.defines.push_back({name, scope.expression(name, root.at("parameters"))});
  }
}

void mark_compiled_axes(const YamlNode& root, Spec& spec) {
  const std::vector<Expression> compiled = compiled_expressions(spec);
  spec.compiles_in_device =
      std::ranges::any_of(compiled, [&](const Expression& e) { return spec.reads_device(e); });
  for (std::size_t i = 0; i < spec.axes.size(); ++i) {
    Axis& axis = spec.axes[i];
    if (!any_reads(compiled, spec.axis_slot(i))) continue;
    if (axis.match == Match::scored) {
      root.at("workloads").fail("'" + axis.name + "' is compiled in, so it cannot be 'scored'");
    }
    axis.compiled_in = true;
    axis.match = Match::exact;
  }
}

// One item may hold several flags, as they stand on a command line.
void read_flags(const YamlNode& item, Spec& spec) {
  std::string_view rest = item.text();
  while (!rest.empty()) {
    const std::size_t end = std::min(rest.find(" -"), rest.size());
    const std::string_view flag = rest.substr(0, rest.find_last_not_of(' ', end) + 1);
    if (flag.starts_with("-I") && !flag.starts_with("-I/")) {
      item.fail("compilers run in another folder; list this one under 'include_dirs'");
    }
    // The tuner follows some includes itself, so it has to know every folder.
    if (flag.starts_with("-I")) {
      spec.include_dirs.emplace_back(flag.substr(2));
    } else {
      spec.flags.emplace_back(flag);
    }
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
}

void read_compiler(const YamlNode& node, Spec& spec) {
  constexpr std::array<std::string_view, 2> kCompilers{"nvcc", "nvrtc"};
  if (!spec.backend->has_nvrtc)
    node.fail("'compiler' is for cuda; the host uses $CXX, and OpenCL the device's driver");
  spec.ships_with_nvrtc = node.choice("compiler", kCompilers) == 1;
  if (spec.ships_with_nvrtc && !spec.launch) {
    node.fail("NVRTC cannot compile a host 'function'; name a 'kernel', or use nvcc");
  }
}

void fit_to_opencl(const YamlNode& root, Spec& spec) {
  if (!spec.launch)
    root.at("function").fail("the opencl back end launches a 'kernel', not a 'function'");
  if (spec.baseline) {
    root.at("baseline")
        .fail(
            "a baseline is a host 'function', which the opencl back end cannot call; "
            "make it a configuration, and that the 'default'");
  }
  if (!spec.rivals.empty())
    root.at("rivals").fail("a rival is a host 'function', which the opencl back end cannot call");
  if (!spec.callee.template_arguments.empty())
    root.at("template").fail("OpenCL C has no templates; give macros under 'defines'");
  if (spec.launch->block.empty()) {
    root.at("launch").at("block").fail(
        "`block: auto` is CUDA's choice by occupancy; make the block a parameter");
  }
  // The kernel's own qualifier puts a buffer in constant memory, and it is passed like any other.
  for (const YamlNode& argument : root.at("arguments").items()) {
    if (const YamlNode* symbol = argument.find("symbol"))
      symbol->fail("OpenCL cannot write to a symbol; give the kernel a __constant parameter");
  }
  for (Argument& argument : spec.arguments) {
    argument.symbol.clear();
    argument.passed = true;
  }
}

}  // namespace

void read_build(const YamlNode& root, Scope& scope, Spec& spec) {
  if (spec.backend->source_is_opencl_c) fit_to_opencl(root, spec);
  read_defines(root, scope, spec);
  mark_compiled_axes(root, spec);
  if (const YamlNode* compiler = root.find("compiler")) read_compiler(*compiler, spec);
  for (const YamlNode& item : items_of(root, "flags")) read_flags(item, spec);
  for (const YamlNode& folder : items_of(root, "include_dirs")) {
    spec.include_dirs.push_back(scope.path(folder));
    if (!std::filesystem::is_directory(spec.include_dirs.back())) {
      folder.fail("there is no folder " + spec.include_dirs.back().string());
    }
  }
  for (const YamlNode& library : items_of(root, "libraries")) {
    const std::string& text = library.text();
    const bool is_file =
        text.find('/') != std::string::npos || text.ends_with(".a") || text.ends_with(".so");
    spec.libraries.push_back(is_file ? scope.existing_file(library).string() : text);
  }
}

}  // namespace tunewright::inline spec
