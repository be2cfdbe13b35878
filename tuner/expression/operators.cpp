#include "tuner/expression/operators.h"

#include <array>

#include "tuner/expression/scalar_arithmetic.h"

namespace tunewright {
namespace {

struct OperatorMeaning {
  std::string_view symbol;
  Operation operation;
};

// In the order of the enumerators. `in` and `not in` have what they do with each item.
constexpr std::array<OperatorMeaning, 24> kOperators{{
    {"+", TUNEWRIGHT_OPERATION(add)},           {"-", TUNEWRIGHT_OPERATION(subtract)},
    {"*", TUNEWRIGHT_OPERATION(multiply)},      {"/", TUNEWRIGHT_OPERATION(divide)},
    {"//", TUNEWRIGHT_OPERATION(floor_divide)}, {"%", TUNEWRIGHT_OPERATION(modulo)},
    {"**", TUNEWRIGHT_OPERATION(power)},        {"<<", TUNEWRIGHT_OPERATION(shift_left)},
    {">>", TUNEWRIGHT_OPERATION(shift_right)},  {"&", TUNEWRIGHT_OPERATION(and_bits)},
    {"|", TUNEWRIGHT_OPERATION(or_bits)},       {"^", TUNEWRIGHT_OPERATION(xor_bits)},
    {"<", TUNEWRIGHT_OPERATION(less)},          {"<=", TUNEWRIGHT_OPERATION(less_equal)},
    {">", TUNEWRIGHT_OPERATION(greater)},       {">=", TUNEWRIGHT_OPERATION(greater_equal)},
    {"==", TUNEWRIGHT_OPERATION(equal)},        {"!=", TUNEWRIGHT_OPERATION(not_equal)},
    {"in", TUNEWRIGHT_OPERATION(equal)},        {"not in", TUNEWRIGHT_OPERATION(not_equal)},
    {"-", TUNEWRIGHT_OPERATION(negate)},        {"+", TUNEWRIGHT_OPERATION(identity)},
    {"~", TUNEWRIGHT_OPERATION(invert)},        {"not", TUNEWRIGHT_OPERATION(logical_not)},
}};

}  // namespace

std::string_view symbol(Operator op) { return kOperators[static_cast<std::size_t>(op)].symbol; }

const Operation& operation_of(Operator op) {
  return kOperators[static_cast<std::size_t>(op)].operation;
}

Value apply_unary(Operator op, const Value& operand) { return operation_of(op)(operand, operand); }

Value apply_binary(Operator op, const Value& left, const Value& right) {
  return operation_of(op)(left, right);
}

bool compare(Operator op, const Value& left, const Value& right) {
  return std::get<bool>(operation_of(op)(left, right));
}

}  // namespace tunewright
