#include <algorithm>

#include "tuner/expression/suggest.h"
#include "tuner/spec/sections.h"

namespace tunewright::inline spec {
namespace {

using RoleFilter = bool (*)(Role);

bool takes(const HostFunction& function, std::size_t position) {
  return std::ranges::any_of(function.arguments, [&](const auto& argument) {
    const auto* own = std::get_if<std::size_t>(&argument);
    return own != nullptr && *own == position;
  });
}

Expression read_extra_number(const YamlNode& item, Scope& scope, const Spec& spec) {
  try {
    return scope.expression(item);
  } catch (const ExpressionError&) {
    if (!is_identifier(item.text())) throw;
  }
  std::vector<std::string> known;
  known.reserve(spec.arguments.size());
  for (const Argument& argument : spec.arguments) known.push_back(argument.name);
  for (const Parameter& parameter : spec.parameters) known.push_back(parameter.name);
  for (const Axis& axis : spec.axes) known.push_back(axis.name);
  item.fail(unknown_name("argument", item.text(), known));
}

// A field may go by its own name, where nothing else has that.
std::vector<Argument>::const_iterator find_argument(const Spec& spec, const std::string& name) {
  const auto found = std::ranges::find(spec.arguments, name, &Argument::name);
  const auto is_field = [&](const Argument& one) { return one.name.ends_with("." + name); };
  return found == spec.arguments.end() && std::ranges::count_if(spec.arguments, is_field) == 1
             ? std::ranges::find_if(spec.arguments, is_field)
             : found;
}

HostFunction read_host_function(const YamlNode& map, RoleFilter may_take, Scope& scope,
                                const Spec& spec) {
  HostFunction function{read_named_function(map, scope, spec)};
  if (spec.backend->source_is_opencl_c && map.find("source") == nullptr) {
    map.fail("'" + function.name + "' is C++ for the host, so it needs a 'source' of its own");
  }
  function.lists_arguments = map.find("arguments") != nullptr;
  for (std::size_t i = 0; i < spec.arguments.size() && !function.lists_arguments; ++i) {
    if (may_take(spec.arguments[i].role)) function.arguments.emplace_back(i);
  }
  for (const YamlNode& item : items_of(map, "arguments")) {
    const auto found = find_argument(spec, item.text());
    if (found == spec.arguments.end()) {
      function.arguments.emplace_back(read_extra_number(item, scope, spec));
      continue;
    }
    const std::size_t position = found - spec.arguments.begin();
    if (takes(function, position)) item.fail("'" + found->name + "' is listed twice");
    if (!may_take(found->role)) {
      item.fail("'" + function.name + "' cannot take '" + found->name + "', which has `role: " +
                std::string(kBufferRoleNames[static_cast<std::size_t>(found->role)]) + "`");
    }
    function.arguments.emplace_back(position);
    for (std::size_t i = position + 1; i < spec.arguments.size(); ++i) {
      const Argument& field = spec.arguments[i];
      if (field.owner == found->name && may_take(field.role)) function.arguments.emplace_back(i);
    }
  }
  return function;
}

bool takes_any(const HostFunction& function, RoleFilter wanted, const Spec& spec) {
  for (std::size_t i = 0; i < spec.arguments.size(); ++i) {
    if (wanted(spec.arguments[i].role) && takes(function, i)) return true;
  }
  return false;
}

void read_reference(const YamlNode& node, Scope& scope, Spec& spec) {
  node.allow_keys({"function", "source", "template", "arguments"});
  spec.reference = read_host_function(node, [](Role) { return true; }, scope, spec);
  for (std::size_t i = 0; i < spec.arguments.size(); ++i) {
    const Argument& argument = spec.arguments[i];
    if (is_output(argument.role) && argument.expect.empty() && !takes(*spec.reference, i)) {
      node.fail("the reference's 'arguments' lack the output '" + argument.name + "'");
    }
  }
}

void read_setup(const YamlNode& node, Scope& scope, Spec& spec) {
  node.allow_keys({"function", "source", "template", "arguments"});
  spec.setup = read_host_function(
      node, [](Role role) { return role != Role::out && role != Role::scratch; }, scope, spec);
  if (!takes_any(*spec.setup, [](Role role) { return role != Role::scalar; }, spec)) {
    node.fail("the setup has nothing to fill: it takes no buffer with `role: in` or `role: inout`");
  }
}

void read_verifier(const YamlNode& node, Scope& scope, Spec& spec) {
  spec.verifier =
      read_host_function(node, [](Role role) { return role != Role::scratch; }, scope, spec);
  if (!takes_any(*spec.verifier, is_output, spec)) {
    node.fail(
        "the verifier has nothing to judge: it takes no buffer with `role: out` or `role: inout`");
  }
  for (std::size_t i = 0; i < spec.arguments.size(); ++i) {
    const Argument& argument = spec.arguments[i];
    if (takes(*spec.verifier, i) && (argument.relative_tolerance || argument.absolute_tolerance)) {
      spec.warnings.push_back(argument.origin + ": this 'tolerance' has no effect, since '" +
                              spec.verifier->name + "' judges '" + argument.name + "'");
    }
  }
}

}  // namespace

void read_host_functions(const YamlNode& root, Scope& scope, Spec& spec) {
  if (const YamlNode* node = root.find("reference")) read_reference(*node, scope, spec);
  if (const YamlNode* node = root.find("setup")) read_setup(*node, scope, spec);
  const auto describes_function = [](const YamlNode::Member& entry) {
    return !entry.key.is_text("workloads");
  };
  if (std::ranges::any_of(entries_of(root, "verify"), describes_function)) {
    read_verifier(root.at("verify"), scope, spec);
  }
}

}  // namespace tunewright::inline spec
