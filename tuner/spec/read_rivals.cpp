#include <algorithm>
#include <set>

#include "tuner/expression/suggest.h"
#include "tuner/spec/sections.h"

namespace tunewright::inline spec {
namespace {

std::size_t buffer_with_role(const YamlNode& name, Role role, const Spec& spec) {
  std::vector<std::string> fitting;
  for (std::size_t i = 0; i < spec.arguments.size(); ++i) {
    if (spec.arguments[i].role != role) continue;
    if (spec.arguments[i].name == name.text()) return i;
    fitting.push_back(spec.arguments[i].name);
  }
  name.fail(unknown_name("'" + std::string(name_of(role)) + "' buffer", name.text(), fitting));
}

Rival read_rival(const YamlNode& node, Scope& scope, const Spec& spec) {
  node.allow_keys(
      {"function", "kernel", "launch", "source", "template", "when", "in_place", "clear"});
  Rival rival{read_alternative(node, scope, spec)};
  if (rival.launch && std::ranges::any_of(spec.arguments, [](const Argument& argument) {
        return argument.role == Role::scratch && !argument.size;
      }))
    node.fail("a 'kernel' cannot be asked for the size of its scratch");
  if (const YamlNode* when = node.find("when"))
    rival.condition = scope.expression(*when, Scope::Reads::no_parameters);
  if (const YamlNode* clear = node.find("clear")) rival.needs_clearing = clear->flag();
  for (const auto& [output, input] : entries_of(node, "in_place")) {
    const std::size_t to = buffer_with_role(output, Role::out, spec),
                      from = buffer_with_role(input, Role::in, spec);
    if (spec.setup)
      output.fail("'in_place' cannot copy what a 'setup' makes; copy the input in the rival");
    const Argument &target = spec.arguments[to], &source = spec.arguments[from];
    if (target.type.text() != source.type.text() || !target.size || !source.size ||
        target.size->text() != source.size->text()) {
      output.fail("'" + target.name + "' needs the type and size of '" + source.name +
                  "' to start as a copy of it");
    }
    rival.in_place.emplace_back(to, from);
  }
  return rival;
}

}  // namespace

void read_rivals(const YamlNode& root, Scope& scope, Spec& spec) {
  std::set<std::string> taken{"default", "tuned", "copy", "memcpy"};
  const auto entry_name = [&](const YamlNode& node) {
    if (!is_identifier(node.text()))
      node.fail("write this name with letters, digits and underscores");
    if (!taken.insert(node.text()).second)
      node.fail("`bench` already has an entry '" + node.text() + "'");
    return node.text();
  };
  if (const YamlNode* baseline = root.find("baseline")) {
    if (const YamlNode* name = baseline->find("name")) spec.baseline_name = entry_name(*name);
    taken.insert(spec.baseline_name);
  }
  for (const auto& [name, node] : entries_of(root, "rivals")) {
    spec.rivals.push_back(read_rival(node, scope, spec));
    spec.rivals.back().entry_name = entry_name(name);
  }
}

}  // namespace tunewright::inline spec
