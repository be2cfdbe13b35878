#include <algorithm>
#include <regex>

#include "tuner/spec/project_settings.h"
#include "tuner/spec/sections.h"

namespace tunewright::inline spec {
namespace {

// The expressions whose values end up in the generated source.
std::vector<Expression> compiled_expressions(const Spec& spec) {
  std::vector<CodePattern> patterns = spec.callee.template_arguments;
  patterns.insert(patterns.end(), spec.flag_patterns.begin(), spec.flag_patterns.end());
  for (const Argument& argument : spec.arguments) {
    if (argument.struct_type) patterns.push_back(*argument.struct_type);
  }
  std::vector<Expression> expressions = holes_of(patterns);
  for (const NamedExpression& macro : spec.defines) expressions.push_back(macro.value);
  for (const Argument& argument : spec.arguments) expressions.push_back(argument.type);
  return expressions;
}

std::vector<Expression> run_time_expressions(const Spec& spec) {
  std::vector<Expression> expressions;
  expressions.reserve(spec.arguments.size());
  for (const Argument& argument : spec.arguments) {
    expressions.push_back(argument.size.value_or(argument.value));
    std::ranges::copy(argument.more_values, std::back_inserter(expressions));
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
  const YamlNode* stated = root.find("defines");
  const bool listed = !spec.defines.empty() || (stated != nullptr && stated->is_list());
  const auto compiled = compiled_expressions(spec), run_time = run_time_expressions(spec);
  for (std::size_t i = 0; i < spec.parameters.size(); ++i) {
    if (listed && (any_reads(compiled, i) || any_reads(run_time, i))) continue;
    const std::string& name = spec.parameters[i].name;
    spec.defines.push_back({name, scope.expression(name, root.at("parameters"))});
  }
}

void mark_compiled_in(const YamlNode& root, Spec& spec) {
  const std::vector<Expression> compiled = compiled_expressions(spec);
  spec.compiles_in_device =
      std::ranges::any_of(compiled, [&](const Expression& e) { return spec.reads_device(e); });
  for (std::size_t i = 0; i < spec.parameters.size(); ++i)
    spec.parameters[i].compiled_in = any_reads(compiled, i);
  for (std::size_t i = 0; i < spec.axes.size(); ++i) {
    Axis& axis = spec.axes[i];
    if (!any_reads(compiled, spec.axis_slot(i))) continue;
    if (axis.match == Match::scored) {
      root.at("workloads").fail("'" + axis.name + "' is compiled in, so it cannot be 'scored'");
    }
    if (axis.is_range)
      root.at("workloads")
          .fail("'" + axis.name + "' is compiled in, so list its values in place of 'between'");
    axis.compiled_in = true;
    axis.match = Match::exact;
  }
}

void read_flags(const YamlNode& item, Scope& scope, Spec& spec) {
  if (item.is_map()) item.fail("YAML reads {...} as a map here; quote the flag");
  const CodePattern pattern = read_holes(with_variables(item), item, scope);
  for (const Expression& hole : holes_of({pattern})) {
    if (hole.variables().empty())
      item.fail("in a flag, {...} is filled in from the spec; write {{ and }} for braces");
  }
  if (pattern.size() > 1) {
    if ((" " + item.text()).find(" -I") != std::string::npos)
      item.fail("the folders of headers cannot be tuned; list them under 'include_dirs'");
    spec.flag_patterns.push_back(pattern);
    return;
  }
  for (const std::string& flag : split_flags(std::get<std::string>(pattern[0]))) {
    if (flag.starts_with("-I") && !flag.starts_with("-I/")) {
      item.fail("compilers run in another folder; list this one under 'include_dirs'");
    }
    // The tuner follows some includes itself, so it has to know every folder.
    if (flag.starts_with("-I")) {
      spec.include_dirs.emplace_back(flag.substr(2));
    } else {
      spec.flags.emplace_back(flag);
    }
  }
}

void read_compiler(const YamlNode& node, Spec& spec) {
  constexpr std::array<std::string_view, 2> kCompilers{"nvcc", "nvrtc"};
  if (!spec.backend->has_nvrtc)
    node.fail("'compiler' is for cuda; the host uses $CXX, and OpenCL the device's driver");
  spec.ships_with_nvrtc = node.choice("compiler", kCompilers) == 1;
  if (spec.ships_with_nvrtc && spec.has_structs())
    node.fail("a struct is filled by host code, which NVRTC cannot compile; use nvcc");
  if (spec.ships_with_nvrtc && !spec.launch) {
    node.fail("NVRTC cannot compile a host 'function'; name a 'kernel', or use nvcc");
  }
}

void read_cccl(const YamlNode& node, Spec& spec) {
  if (!spec.backend->has_cccl) node.fail("'cccl' is for cuda");
  std::smatch parts;
  if (!std::regex_match(node.text(), parts, std::regex(R"((\d{1,2})\.(\d{1,2}))")))
    node.fail("'cccl' is the oldest version that the source compiles with, such as 3.5");
  spec.least_cccl = 100'000 * std::stoi(parts[1]) + 100 * std::stoi(parts[2]);
}

void fit_to_opencl(const YamlNode& root, Spec& spec) {
  if (!spec.launch)
    root.at("function").fail("the opencl back end launches a 'kernel', not a 'function'");
  if (spec.baseline) {
    root.at("baseline")
        .fail(
            "the opencl back end has no baseline; "
            "make it a configuration, and that the 'default'");
  }
  if (!spec.rivals.empty()) root.at("rivals").fail("the opencl back end has no rivals");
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
  for (const YamlNode& item : items_of(root, "flags")) read_flags(item, scope, spec);
  read_defines(root, scope, spec);
  mark_compiled_in(root, spec);
  if (const YamlNode* cccl = root.find("cccl")) read_cccl(*cccl, spec);
  if (const YamlNode* compiler = root.find("compiler")) read_compiler(*compiler, spec);
  for (const YamlNode& folder : items_of(root, "include_dirs")) {
    spec.include_dirs.push_back(path_in(folder));
    if (!std::filesystem::is_directory(spec.include_dirs.back())) {
      folder.fail("there is no folder " + spec.include_dirs.back().string());
    }
  }
  if (const YamlNode* node = root.find("compile_commands")) read_compile_commands(*node, spec);
  for (const YamlNode& library : items_of(root, "libraries")) {
    const std::string text = with_variables(library);
    const bool is_file =
        text.find('/') != std::string::npos || text.ends_with(".a") || text.ends_with(".so");
    spec.libraries.push_back(is_file ? existing_file(library).string() : text);
  }
}

}  // namespace tunewright::inline spec
