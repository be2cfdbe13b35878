#include "tuner/device/entry_point.h"

#include <utility>

#include "tuner/device/bind.h"
#include "tuner/spec/scope.h"

namespace tunewright::inline device {
namespace {

std::string spell(const Expression& expression, const Bindings& bindings,
                  const BackendTraits& backend) {
  const Value value = expression.evaluate(bindings);
  std::string text = to_text(value);
  if (!is_name(value)) return text;
  if (const auto type = find_type(text)) return backend.spell(*type);
  if (!is_identifier(text, true)) expression.fail("'" + text + "' is not a C++ name", bindings);
  return text;
}

std::string fill_in(const CodePattern& pattern, const auto& text_of_hole) {
  std::string text;
  for (const auto& part : pattern) {
    const auto* hole = std::get_if<Expression>(&part);
    text += hole != nullptr ? text_of_hole(*hole) : std::get<std::string>(part);
  }
  return text;
}

std::string spell(const CodePattern& pattern, const Bindings& bindings,
                  const BackendTraits& backend) {
  return fill_in(pattern, [&](const Expression& hole) { return spell(hole, bindings, backend); });
}

Formal formal_of(const Argument& argument, const Spec& spec, const Bindings& bindings) {
  const DataType type = type_of(argument, bindings);
  const bool queried = argument.role != Role::scalar && !argument.size;
  Formal formal{argument.name,   type.scalar,     argument.role,        queried,
                argument.passed, argument.symbol, argument.null_pointer};
  if (type.lanes > 1) formal.compound_type = spec.backend->spell(type);
  formal.lanes = std::max(type.lanes, argument.more_values.size() + 1);
  formal.is_struct = argument.struct_type.has_value();
  if (formal.is_struct)
    formal.compound_type = spell(*argument.struct_type, bindings, *spec.backend);
  formal.owner = argument.owner;
  return formal;
}

std::string spell(const Callee& callee, const Bindings& bindings, const BackendTraits& backend) {
  std::string text = callee.name;
  for (const CodePattern& pattern : callee.template_arguments) {
    text += &pattern == callee.template_arguments.data() ? "<" : ", ";
    text += spell(pattern, bindings, backend);
  }
  return callee.template_arguments.empty() ? text : text + ">";
}

EntryPoint make_entry(EntryPoint::Kind kind, const Callee& callee, const Spec& spec,
                      const Bindings& bindings) {
  EntryPoint entry{kind, callee.source, {}, spell(callee, bindings, *spec.backend)};
  for (const auto& [name, value] : spec.defines) {
    const bool is_tuned = value.reads(0, spec.parameters.size());
    if (is_tuned && callee.source != spec.callee.source) continue;
    entry.macros.push_back({name, spell(value, bindings, *spec.backend)});
  }
  for (const CodePattern& pattern : spec.flag_patterns) {
    const auto is_tuned = [&](const Expression& hole) { return spec.reads_parameters(hole); };
    if (std::ranges::any_of(holes_of({pattern}), is_tuned) && callee.source != spec.callee.source)
      continue;
    const std::string line =
        fill_in(pattern, [&](const Expression& hole) { return to_text(hole.evaluate(bindings)); });
    std::ranges::move(split_flags(line), std::back_inserter(entry.flags));
  }
  for (const Argument& argument : spec.arguments)
    entry.formals.push_back(formal_of(argument, spec, bindings));
  return entry;
}

EntryPoint host_entry(EntryPoint::Kind kind, const HostFunction& function, const Spec& spec,
                      const Bindings& bindings) {
  EntryPoint entry = make_entry(kind, function, spec, bindings);
  const std::vector<Formal> all = std::exchange(entry.formals, {});
  for (const auto& argument : function.arguments) {
    const auto* number = std::get_if<Expression>(&argument);
    Formal formal = number != nullptr ? Formal{number->text(), ScalarType::f64}
                                      : all[std::get<std::size_t>(argument)];
    formal.constant_symbol.clear();
    if (std::ranges::count(entry.formals, formal.owner, &Formal::name) == 0) formal.owner.clear();
    entry.formals.push_back(std::move(formal));
  }
  return entry;
}

EntryPoint::Kind kind_of(const std::optional<Launch>& launch) {
  return launch ? EntryPoint::Kind::kernel : EntryPoint::Kind::function;
}

}  // namespace

EntryPoint variant_entry(const Spec& spec, const Bindings& bindings) {
  return make_entry(kind_of(spec.launch), spec.callee, spec, bindings);
}

EntryPoint baseline_entry(const Spec& spec, const Bindings& bindings) {
  return make_entry(kind_of(spec.baseline->launch), *spec.baseline, spec, bindings);
}

EntryPoint rival_entry(const Spec& spec, const Rival& rival, const Bindings& bindings) {
  return make_entry(kind_of(rival.launch), rival, spec, bindings);
}

EntryPoint reference_entry(const Spec& spec, const Bindings& bindings) {
  return host_entry(EntryPoint::Kind::reference, *spec.reference, spec, bindings);
}

EntryPoint setup_entry(const Spec& spec, const Bindings& bindings) {
  return host_entry(EntryPoint::Kind::setup, *spec.setup, spec, bindings);
}

EntryPoint verifier_entry(const Spec& spec, const Bindings& bindings) {
  return host_entry(EntryPoint::Kind::verifier, *spec.verifier, spec, bindings);
}

}  // namespace tunewright::inline device
