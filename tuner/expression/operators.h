#pragma once

#include <string_view>

#include "tuner/expression/operation.h"

namespace tunewright {

enum class Operator {
  add,
  subtract,
  multiply,
  divide,
  floor_divide,
  modulo,
  power,
  shift_left,
  shift_right,
  bit_and,
  bit_or,
  bit_xor,
  less,
  less_equal,
  greater,
  greater_equal,
  equal,
  not_equal,
  in,
  not_in,
  negate,
  identity,
  invert,
  logical_not,
};

std::string_view symbol(Operator op);
const Operation& operation_of(Operator op);

Value apply_unary(Operator op, const Value& operand);
Value apply_binary(Operator op, const Value& left, const Value& right);
bool compare(Operator op, const Value& left, const Value& right);

}  // namespace tunewright
