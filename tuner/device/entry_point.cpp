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
  if (const auto type = find_scalar_type(text)) return std::string(backend.spell(*type));
  if (!is_identifier(text, true)) expression.fail("'" + text + "' is not a C++ name", bindings);
  return text;
}

std::string spell(const Callee& callee, const Bindings& bindings, const BackendTraits& backend) {
  std::string text = callee.name;
  for (const CodePattern& pattern : callee.template_arguments) {
    text += &pattern == callee.template_arguments.data() ? "<" : ", ";
    for (const auto& part : pattern) {
      const auto* hole = std::get_if<Expression>(&part);
      text += hole != nullptr ? spell(*hole, bindings, backend) : std::get<std::string>(part);
    }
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
  for (const Argument& argument : spec.arguments) {
    const bool queried = argument.role != Role::scalar && !argument.size;
    entry.formals.push_back({argument.name, type_of(argument, bindings), argument.role, queried,
                             argument.passed, argument.symbol, argument.null_pointer});
  }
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
    entry.formals.push_back(std::move(formal));
  }
  return entry;
}

}  // namespace

EntryPoint variant_entry(const Spec& spec, const Bindings& bindings) {
  return make_entry(spec.launch ? EntryPoint::Kind::kernel : EntryPoint::Kind::function,
                    spec.callee, spec, bindings);
}

EntryPoint baseline_entry(const Spec& spec, const Bindings& bindings) {
  return make_entry(EntryPoint::Kind::function, *spec.baseline, spec, bindings);
}

EntryPoint rival_entry(const Spec& spec, const Rival& rival, const Bindings& bindings) {
  return make_entry(EntryPoint::Kind::function, rival, spec, bindings);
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
