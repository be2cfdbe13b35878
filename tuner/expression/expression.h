#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "tuner/expression/syntax.h"

namespace tunewright {

// The values of all variables, by slot.
using Bindings = std::vector<Value>;

// A parsed expression whose names are resolved. Cheap to copy. Its errors name where it was
// written, its text and the values that it read.
class Expression {
 public:
  // Gives a name's meaning: a constant, a variable with its slot, or another expression's root.
  // Throws ExpressionError for an unknown name.
  using Resolver = std::function<Node(const std::string& name)>;

  Expression() : Expression(std::int64_t{0}) {}
  explicit Expression(const Value& constant);
  Expression(std::string text, const Resolver& resolve, std::string origin = {});

  Value evaluate(std::span<const Value> bindings) const;
  bool holds(std::span<const Value> bindings) const { return is_true(evaluate(bindings)); }
  std::int64_t integer(std::span<const Value> bindings) const;
  double number(std::span<const Value> bindings) const;

  // For callers that find fault with a result.
  [[noreturn]] void fail(const std::string& cause, std::span<const Value> bindings) const;

  // Whether any variable's slot is in [first, last).
  bool reads(std::size_t first, std::size_t last) const;
  bool reads(std::size_t slot) const { return reads(slot, slot + 1); }

  struct Variable {
    std::size_t slot;
    std::string name;
  };
  const std::vector<Variable>& variables() const { return parts_->variables; }
  const std::string& text() const { return parts_->text; }
  const std::string& origin() const { return parts_->origin; }
  const Node& root() const { return parts_->root; }

 private:
  struct Parts {
    std::string text;
    std::string origin;
    Node root;
    std::vector<Variable> variables;
  };
  std::shared_ptr<const Parts> parts_;
};

Value evaluate_node(const Node& node, std::span<const Value> bindings);

}  // namespace tunewright
