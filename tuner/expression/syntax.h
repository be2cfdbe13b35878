#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "tuner/expression/operators.h"

namespace tunewright {

struct Node {
  enum class Kind {
    constant,     // value
    variable,     // name, and slot once bound
    unary,        // operators[0], on one operand
    binary,       // operators[0], on two
    comparison,   // a chain, with an operator between each two operands
    list,         // only to the right of `in`
    conjunction,  // and
    disjunction,  // or
    conditional,  // condition, then, else
    call,         // name
  };

  Kind kind = Kind::constant;
  Value value;
  std::string name;
  std::size_t slot = 0;
  std::vector<Operator> operators;
  std::vector<Node> operands;
};

// Throws ExpressionError with the cause and the column.
Node parse_expression(std::string_view text);

}  // namespace tunewright
