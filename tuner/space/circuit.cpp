#include "tuner/space/circuit.h"

#include <xxhash.h>

#include <algorithm>
#include <bit>

namespace tunewright::inline space {

bool Circuit::set(const Box& box) {
  box_ = box;
  for (std::size_t i = 0; i < inputs_.size(); ++i) load(i);
  for (Gate& gate : gates_) compute(gate);
  return std::ranges::all_of(rules_, [&](Rule& rule) { return judge(rule); });
}

bool Circuit::narrow(std::size_t parameter, Run run) {
  box_[parameter] = run;
  load(parameter);
  for (const Reader& reader : inputs_[parameter].readers) {
    for (const Index gate : reader.gates) compute(gates_[gate]);
    if (!judge(rules_[reader.rule])) return false;
  }
  return true;
}

bool Circuit::depends_on(std::size_t parameter) const {
  return std::ranges::any_of(inputs_[parameter].readers, [&](const Reader& reader) {
    return rules_[reader.rule].verdict == Verdict::open;
  });
}

bool Circuit::has_error() const {
  return std::ranges::count(rules_, Verdict::error, &Rule::verdict) != 0;
}

void Circuit::load(std::size_t parameter) {
  const Input& input = inputs_[parameter];
  if (input.gate == 0) return;
  const auto [first, last] = box_[parameter];
  Bounds bounds = hull(input.values[first], input.values[last]);
  for (Index i = first + 1; !input.sorted && i < last; ++i) bounds = hull(bounds, input.values[i]);
  gates_[input.gate].bounds = bounds;
}

void Circuit::compute(Gate& gate) const {
  const auto in = [&](std::size_t i) -> const Bounds& { return gates_[gate.inputs[i]].bounds; };
  switch (gate.kind) {
    case Node::Kind::unary: gate.bounds = bound_unary(gate.op, in(0)); break;
    case Node::Kind::binary: gate.bounds = bound_binary(gate.op, in(0), in(1)); break;
    case Node::Kind::comparison: gate.bounds = bound_comparison(gate.op, in(0), in(1)); break;
    case Node::Kind::conjunction: gate.bounds = bound_conjunction(in(0), in(1)); break;
    case Node::Kind::disjunction: gate.bounds = bound_disjunction(in(0), in(1)); break;
    case Node::Kind::conditional: gate.bounds = bound_conditional(in(0), in(1), in(2)); break;
    case Node::Kind::call: gate.bounds = bound_call(gate.function, in(0), in(1)); break;
    default: break;
  }
}

// What bounds cannot settle is evaluated, once each parameter that it reads has one value.
bool Circuit::judge(Rule& rule) const {
  const Bounds& bounds = gates_[rule.root].bounds;
  if (bounds.surely_false()) return false;
  rule.verdict = bounds.surely_true() ? Verdict::holds : Verdict::open;
  if (bounds.is_numeric()) return true;
  for (const auto& [slot, name] : rule.constraint->variables()) {
    if (slot >= box_.size()) continue;
    if (box_[slot].size() > 1) return true;
    rule.bindings[slot] = (*parameters_)[slot].values[box_[slot].first];
  }
  try {
    rule.verdict = Verdict::holds;
    return is_true(evaluate_node(rule.constraint->root(), rule.bindings));
  } catch (const ExpressionError&) {
    rule.verdict = Verdict::error;
    return true;
  }
}

Circuit::Digest Circuit::digest(std::uint64_t seed) {
  digests_ += 2;
  description_.clear();
  for (const Rule& rule : rules_) {
    description_.push_back(static_cast<std::uint64_t>(rule.verdict));
    if (rule.verdict == Verdict::open) describe(rule.root, false);
  }
  const XXH128_hash_t hash =
      XXH3_128bits_withSeed(description_.data(), description_.size() * sizeof(std::uint64_t), seed);
  return {hash.low64, hash.high64};
}

// Lists the largest subexpressions whose value is settled. Below an unknown one, 1 and 1.0 may
// behave differently, so a `number` does not say enough there.
void Circuit::describe(Index index, bool types_matter) {
  Gate& gate = gates_[index];
  const std::uint64_t visit = digests_ + (types_matter ? 1 : 0), label = std::uint64_t{index} << 8;
  if (gate.kind == Node::Kind::constant || gate.described >= visit) return;
  gate.described = visit;
  const Bounds& bounds = gate.bounds;
  const auto record = [&](std::uint64_t what, std::uint64_t value) {
    description_.push_back(label + what);
    description_.push_back(value);
  };
  if (bounds.is_single() && (!types_matter || bounds.kind != Bounds::Kind::number)) {
    record(static_cast<std::uint64_t>(bounds.kind), std::bit_cast<std::uint64_t>(bounds.low));
  } else if (gate.kind == Node::Kind::variable) {
    if (const Run run = box_[gate.inputs[0]]; run.size() == 1) record('v', run.first);
  } else if (gate.kind == Node::Kind::binary && bounds.kind == Bounds::Kind::integer &&
             (gate.op == Operator::add || gate.op == Operator::multiply)) {
    std::uint64_t total = 1;
    describe_terms(index, gate.op, total, types_matter);
    record('t', total);
  } else {
    for (const Index input : gate.inputs) {
      describe(input, types_matter || bounds.kind == Bounds::Kind::unknown);
    }
  }
}

// Of the settled terms of a sum or product only the total matters, wherever they stand in it.
void Circuit::describe_terms(Index index, Operator op, std::uint64_t& total, bool types_matter) {
  const Gate& gate = gates_[index];
  if (gate.bounds.is_single()) {
    const auto term = static_cast<std::uint64_t>(static_cast<std::int64_t>(gate.bounds.low));
    total = op == Operator::add ? total + term : total * term;
    description_.push_back((std::uint64_t{index} << 8) + 's');
  } else if (gate.kind == Node::Kind::binary && gate.op == op) {
    describe_terms(gate.inputs[0], op, total, types_matter);
    describe_terms(gate.inputs[1], op, total, types_matter);
  } else {
    describe(index, types_matter);
  }
}

}  // namespace tunewright::inline space
