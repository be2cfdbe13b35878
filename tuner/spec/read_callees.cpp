#include <algorithm>

#include "tuner/spec/sections.h"

namespace tunewright::inline spec {
namespace {

// Text without braces is an expression.
CodePattern read_pattern(const YamlNode& node, Scope& scope) {
  if (node.is_map()) node.fail("YAML reads {...} as a map here; quote the template argument");
  const std::string& text = node.text();
  if (text.find('{') == std::string::npos) {
    const bool cpp_type = text == "float" || text == "double" || text == "int";
    if (cpp_type) return {text};
    return {scope.expression(node)};
  }
  return read_holes(text, node, scope);
}

Callee read_callee(const YamlNode& map, const YamlNode& name, std::filesystem::path source,
                   Scope& scope) {
  if (!is_identifier(name.text(), true)) {
    name.fail("'" + name.text() + "' is not a C++ name; template arguments go under 'template'");
  }
  Callee callee{name.text(), std::move(source)};
  for (const YamlNode& item : items_of(map, "template")) {
    callee.template_arguments.push_back(read_pattern(item, scope));
  }
  return callee;
}

std::vector<Expression> read_extent(const YamlNode& node, Scope& scope, Scope::Reads reads) {
  if (node.items().empty() || node.items().size() > 3) {
    node.fail("give one to three values here: x, y and z");
  }
  std::vector<Expression> extent;
  for (const YamlNode& item : node.items()) extent.push_back(scope.expression(item, reads));
  return extent;
}

constexpr const char* kLaunchNeedsKernel =
    "'launch' goes with 'kernel'; a 'function' does its own launching";

void check_kernel_key(const YamlNode& map, const Spec& spec) {
  if (const YamlNode* function = map.find("function"))
    function->fail("give 'kernel' or 'function', not both");
  if (!spec.backend->launches_kernels)
    map.at("kernel").fail("the " + spec.backend->name +
                          " back end calls a 'function', not a 'kernel'");
}

Launch read_launch(const YamlNode& node, Scope& scope, const Spec& spec, Scope::Reads reads) {
  node.allow_keys({"block", "grid", "shared_bytes"});
  Launch launch;
  const YamlNode& block = node.at("block");
  if (block.is_text("auto")) {
    if (std::ranges::count(spec.parameters, "block", &Parameter::name) != 0) {
      block.fail("with `block: auto`, 'block' is the chosen size and cannot be a parameter too");
    }
    reads = Scope::Reads::launch_block;
  } else {
    launch.block = read_extent(block, scope, reads);
  }
  launch.grid = read_extent(node.at("grid"), scope, reads);
  if (const YamlNode* bytes = node.find("shared_bytes")) {
    launch.shared_bytes = scope.expression(*bytes, reads);
  }
  return launch;
}

}  // namespace

CodePattern read_holes(const std::string& text, const YamlNode& node, Scope& scope) {
  CodePattern pattern;
  std::string literal;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::string_view pair = std::string_view(text).substr(i, 2);
    if (pair == "{{" || pair == "}}") {
      literal += text[i++];
    } else if (text[i] == '{') {
      const std::size_t close = text.find('}', i);
      if (close == std::string::npos) node.fail("a '{' in `" + text + "` is never closed");
      pattern.emplace_back(std::exchange(literal, {}));
      pattern.emplace_back(scope.expression(text.substr(i + 1, close - i - 1), node));
      i = close;
    } else {
      literal += text[i];
    }
  }
  pattern.emplace_back(literal);
  return pattern;
}

Alternative read_alternative(const YamlNode& map, Scope& scope, const Spec& spec) {
  const YamlNode* kernel = map.find("kernel");
  if (kernel == nullptr) {
    if (const YamlNode* launch = map.find("launch")) launch->fail(kLaunchNeedsKernel);
    return {read_named_function(map, scope, spec)};
  }
  check_kernel_key(map, spec);
  const YamlNode *source = map.find("source"), &launch = map.at("launch");
  if (launch.at("block").is_text("auto")) launch.fail("here the block must be given, not `auto`");
  return {read_callee(map, *kernel, source != nullptr ? existing_file(*source) : spec.callee.source,
                      scope),
          read_launch(launch, scope, spec, Scope::Reads::no_parameters)};
}

Callee read_named_function(const YamlNode& map, Scope& scope, const Spec& spec) {
  const YamlNode* source = map.find("source");
  return read_callee(map, map.at("function"),
                     source != nullptr ? existing_file(*source) : spec.callee.source, scope);
}

void read_callees(const YamlNode& root, Scope& scope, Spec& spec) {
  const YamlNode* kernel = root.find("kernel");
  const YamlNode* function = root.find("function");
  if (kernel == nullptr && function == nullptr) {
    root.fail("the spec lacks the key 'kernel' or 'function'");
  }
  if (kernel != nullptr) check_kernel_key(root, spec);
  spec.callee = read_callee(root, kernel != nullptr ? *kernel : *function,
                            existing_file(root.at("source")), scope);
  if (kernel != nullptr) {
    spec.launch = read_launch(root.at("launch"), scope, spec, Scope::Reads::all);
  } else if (const YamlNode* launch = root.find("launch")) {
    launch->fail(kLaunchNeedsKernel);
  }
  if (const YamlNode* baseline = root.find("baseline")) {
    baseline->allow_keys({"function", "kernel", "launch", "source", "template", "name"});
    spec.baseline = read_alternative(*baseline, scope, spec);
  }
}

}  // namespace tunewright::inline spec
