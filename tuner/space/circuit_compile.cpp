#include <algorithm>

#include "tuner/space/circuit.h"

namespace tunewright::inline space {

Circuit::Circuit(const std::vector<Parameter>& parameters)
    : parameters_(&parameters), gates_{{.bounds = bounds_of(false)}}, inputs_(parameters.size()) {}

void Circuit::add(const Expression& constraint, const Bindings& context) {
  Bindings bindings = context;
  for (std::size_t i = 0; i < inputs_.size(); ++i) bindings[i] = (*parameters_)[i].values[0];
  const auto first_gate = static_cast<Index>(gates_.size());
  const Index root = compile(constraint.root(), bindings);
  for (const auto& [slot, name] : constraint.variables()) {
    if (slot >= inputs_.size() || inputs_[slot].gate == 0) continue;
    Reader reader{static_cast<Index>(rules_.size())};
    const auto is_affected = [&, source = inputs_[slot].gate](Index input) {
      return input == source || std::ranges::binary_search(reader.gates, input);
    };
    for (Index i = first_gate; i < gates_.size(); ++i) {
      if (gates_[i].kind == Node::Kind::variable) continue;
      if (std::ranges::any_of(gates_[i].inputs, is_affected)) reader.gates.push_back(i);
    }
    inputs_[slot].readers.push_back(std::move(reader));
  }
  rules_.push_back({&constraint, std::move(bindings), root});
}

Circuit::Index Circuit::compile(const Node& node, const Bindings& bindings) {
  if (!varies(node)) {
    try {
      return add_gate({.bounds = constant(evaluate_node(node, bindings))});
    } catch (const ExpressionError&) {
      return add_gate({});  // unknown, so it is reported where it counts
    }
  }
  if (node.kind == Node::Kind::variable) return input_gate(node.slot);
  if (node.kind == Node::Kind::comparison) return compile_comparison(node, bindings);
  Gate gate{node.kind};
  if (!node.operators.empty()) gate.op = node.operators[0];
  gate.function = node.name;
  std::size_t used = 0;
  for (const Node& operand : node.operands) {
    // min and max take any number of arguments, two at a time.
    if (node.kind == Node::Kind::call && used == 2) {
      gate.inputs[0] = add_gate(gate);
      used = 1;
    }
    gate.inputs[used++] = compile(operand, bindings);
  }
  return add_gate(gate);
}

Circuit::Index Circuit::compile_comparison(const Node& chain, const Bindings& bindings) {
  const auto link = [&](Operator op, Index left, Index right) {
    return add_gate({Node::Kind::comparison, op, {left, right}});
  };
  Index left = compile(chain.operands[0], bindings), all = 0;
  for (std::size_t i = 0; i < chain.operators.size(); ++i) {
    const Node& operand = chain.operands[i + 1];
    Index holds = 0;
    if (operand.kind == Node::Kind::list) {
      // `|` and not `or`, since an error in any item counts.
      holds = operand.operands.empty() ? link(Operator::not_equal, left, left) : 0;
      for (const Node& item : operand.operands) {
        const Index equal = link(Operator::equal, left, compile(item, bindings));
        holds = add_gate({Node::Kind::binary, Operator::bit_or, {holds, equal}});
      }
      if (chain.operators[i] == Operator::not_in) {
        holds = add_gate({Node::Kind::unary, Operator::logical_not, {holds}});
      }
    } else {
      const Index right = compile(operand, bindings);
      holds = link(chain.operators[i], left, right);
      left = right;
    }
    all = i == 0 ? holds : add_gate({.kind = Node::Kind::conjunction, .inputs = {all, holds}});
  }
  return all;
}

Circuit::Index Circuit::input_gate(std::size_t parameter) {
  Input& input = inputs_[parameter];
  if (input.gate != 0) return input.gate;
  for (const Value& value : (*parameters_)[parameter].values) {
    input.values.push_back(constant(value));
  }
  const auto is_like_first = [&](const Bounds& b) { return b.kind == input.values[0].kind; };
  input.sorted = std::ranges::all_of(input.values, is_like_first) &&
                 (std::ranges::is_sorted(input.values, {}, &Bounds::low) ||
                  std::ranges::is_sorted(input.values, std::greater(), &Bounds::low));
  input.gate = add_gate({.kind = Node::Kind::variable, .inputs = {static_cast<Index>(parameter)}});
  return input.gate;
}

Circuit::Index Circuit::add_gate(const Gate& gate) {
  gates_.push_back(gate);
  return static_cast<Index>(gates_.size() - 1);
}

bool Circuit::varies(const Node& node) const {
  if (node.kind == Node::Kind::variable) {
    return node.slot < inputs_.size() && (*parameters_)[node.slot].values.size() > 1;
  }
  return std::ranges::any_of(node.operands, [&](const Node& operand) { return varies(operand); });
}

Bounds Circuit::constant(const Value& value) {
  if (!is_name(value)) return bounds_of(value);
  const auto& name = std::get<std::string>(value);
  const std::size_t position = std::ranges::find(names_, name) - names_.begin();
  if (position == names_.size()) names_.push_back(name);
  return {Bounds::Kind::name, static_cast<double>(position), static_cast<double>(position)};
}

}  // namespace tunewright::inline space
