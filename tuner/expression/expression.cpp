#include "tuner/expression/expression.h"

#include <algorithm>

#include "tuner/expression/functions.h"

namespace tunewright {
namespace {

using Kind = Node::Kind;
using Values = std::span<const Value>;

class NameResolver {
 public:
  NameResolver(const Expression::Resolver& resolve, std::vector<Expression::Variable>& variables)
      : resolve_(resolve), variables_(variables) {}

  void resolve_names(Node& node) {
    if (node.kind == Kind::variable) {
      node = resolve_(node.name);
      collect_variables(node);
      return;
    }
    count_node();
    for (Node& operand : node.operands) resolve_names(operand);
  }

 private:
  void collect_variables(const Node& node) {
    count_node();
    if (node.kind == Kind::variable &&
        std::ranges::count(variables_, node.slot, &Expression::Variable::slot) == 0) {
      variables_.push_back({node.slot, node.name});
    }
    for (const Node& operand : node.operands) collect_variables(operand);
  }

  // Named expressions that each use the last one twice double the tree.
  void count_node() {
    constexpr std::size_t kMostNodes = 10'000;
    if (++nodes_ <= kMostNodes) return;
    throw ExpressionError("it is too long with its derived values written out: the limit is " +
                          std::to_string(kMostNodes) + " operators and operands");
  }

  const Expression::Resolver& resolve_;
  std::vector<Expression::Variable>& variables_;
  std::size_t nodes_ = 0;
};

bool contains(const Node& list, const Value& wanted, Values bindings) {
  bool found = false;
  for (const Node& item : list.operands) {
    found |= compare(Operator::equal, wanted, evaluate_node(item, bindings));
  }
  return found;
}

bool chain_holds(const Node& chain, Values bindings) {
  Value left = evaluate_node(chain.operands[0], bindings);
  for (std::size_t i = 0; i < chain.operators.size(); ++i) {
    const Node& operand = chain.operands[i + 1];
    if (operand.kind == Kind::list) {
      return contains(operand, left, bindings) == (chain.operators[i] == Operator::in);
    }
    Value right = evaluate_node(operand, bindings);
    if (!compare(chain.operators[i], left, right)) return false;
    left = std::move(right);
  }
  return true;
}

Value call(const Node& node, Values bindings) {
  std::vector<Value> arguments;
  arguments.reserve(node.operands.size());
  for (const Node& operand : node.operands) arguments.push_back(evaluate_node(operand, bindings));
  return find_function(node.name)->call(arguments);
}

std::string describe(const std::string& origin, const std::string& text, const std::string& cause) {
  constexpr std::size_t kLongestQuote = 200;
  const std::string quote =
      text.size() > kLongestQuote ? text.substr(0, kLongestQuote) + "..." : text;
  return (origin.empty() ? "" : origin + ": ") + "in `" + quote + "`: " + cause;
}

template <class Convert>
auto evaluate_as(const Expression& expression, Values bindings, Convert convert) {
  try {
    return convert(evaluate_node(expression.root(), bindings));
  } catch (const ExpressionError& error) {
    expression.fail(error.what(), bindings);
  }
}

}  // namespace

Value evaluate_node(const Node& node, Values bindings) {
  const auto operand = [&](std::size_t i) { return evaluate_node(node.operands[i], bindings); };
  switch (node.kind) {
    case Kind::variable: return bindings[node.slot];
    case Kind::unary: return apply_unary(node.operators[0], operand(0));
    case Kind::binary: {
      const Value left = operand(0);
      return apply_binary(node.operators[0], left, operand(1));
    }
    case Kind::comparison: return chain_holds(node, bindings);
    case Kind::conjunction:
    case Kind::disjunction: {
      Value left = operand(0);
      return is_true(left) == (node.kind == Kind::disjunction) ? left : operand(1);
    }
    case Kind::conditional: return operand(is_true(operand(0)) ? 1 : 2);
    case Kind::call: return call(node, bindings);
    default: return node.value;
  }
}

Expression::Expression(const Value& constant)
    : parts_(std::make_shared<Parts>(
          Parts{.text = is_name(constant) ? "'" + to_text(constant) + "'" : to_text(constant),
                .root = {.value = constant}})) {}

Expression::Expression(std::string text, const Resolver& resolve, std::string origin) {
  auto parts = std::make_shared<Parts>(Parts{std::move(text), std::move(origin)});
  try {
    parts->root = parse_expression(parts->text);
    NameResolver(resolve, parts->variables).resolve_names(parts->root);
  } catch (const ExpressionError& error) {
    throw ExpressionError(describe(parts->origin, parts->text, error.what()));
  }
  parts_ = std::move(parts);
}

Value Expression::evaluate(Values bindings) const {
  return evaluate_as(*this, bindings, [](Value value) { return value; });
}

std::int64_t Expression::integer(Values bindings) const {
  return evaluate_as(*this, bindings, to_integer);
}

double Expression::number(Values bindings) const { return evaluate_as(*this, bindings, to_double); }

void Expression::fail(const std::string& cause, Values bindings) const {
  NamedValues read;
  for (const auto& [slot, name] : variables()) read.emplace_back(name, bindings[slot]);
  throw ExpressionError(
      describe(origin(), text(), read.empty() ? cause : cause + ", with " + to_text(read)));
}

bool Expression::reads(std::size_t first, std::size_t last) const {
  return std::ranges::any_of(variables(), [&](const Variable& variable) {
    return variable.slot >= first && variable.slot < last;
  });
}

}  // namespace tunewright
