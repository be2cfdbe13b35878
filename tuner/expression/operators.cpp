#include "tuner/expression/operators.h"

#include <array>
#include <cmath>
#include <limits>

namespace tunewright {
namespace {

using Integer = std::int64_t;
__extension__ using Wide = __int128;

bool is_float(const Value& value) { return std::holds_alternative<double>(value); }

Integer narrow(Wide value) {
  if (value < std::numeric_limits<Integer>::min() || value > std::numeric_limits<Integer>::max()) {
    throw ExpressionError("overflow");
  }
  return static_cast<Integer>(value);
}

double finite(double value) {
  if (!std::isfinite(value)) throw ExpressionError("overflow");
  return value;
}

template <class Number>
Number divisor(Number value) {
  if (value == 0) throw ExpressionError("division by zero");
  return value;
}

[[noreturn]] void reject_floats(Operator op) {
  throw ExpressionError("'" + std::string(symbol(op)) + "' needs integers");
}

// Rounds once, as Python does: converting large operands first would round three times.
double true_quotient(Wide left, Wide right) {
  const bool negative = (left < 0) != (right < 0);
  Wide dividend = left < 0 ? -left : left;
  const Wide magnitude = right < 0 ? -right : right;
  int shift = 0;
  for (; dividend != 0 && dividend < (magnitude << 56); ++shift) dividend <<= 1;
  const Wide inexact = dividend % magnitude != 0 ? 1 : 0;
  const double result = std::ldexp(static_cast<double>(dividend / magnitude | inexact), -shift);
  return negative ? -result : result;
}

Integer floor_remainder(Integer left, Integer right) {
  if (divisor(right) == -1) return 0;
  const Integer remainder = left % right;
  return remainder != 0 && (remainder < 0) != (right < 0) ? remainder + right : remainder;
}

double floor_remainder(double left, double right) {
  const double remainder = std::fmod(left, divisor(right));
  if (remainder == 0) return std::copysign(0.0, right);
  return (remainder < 0) != (right < 0) ? remainder + right : remainder;
}

double floor_quotient(double left, double right) {
  const double remainder = std::fmod(left, divisor(right));
  double quotient = (left - remainder) / right;
  if (remainder != 0 && (remainder < 0) != (right < 0)) quotient -= 1;
  if (quotient == 0) return std::copysign(0.0, left / right);
  const double whole = std::floor(quotient);
  return quotient - whole > 0.5 ? whole + 1 : whole;
}

double float_power(double base, double exponent) {
  if (exponent < 0) divisor(base);
  if (base < 0 && exponent != std::floor(exponent)) {
    throw ExpressionError("a negative number to a fractional power");
  }
  return finite(std::pow(base, exponent));
}

Value integer_power(Integer base, Integer exponent) {
  if (exponent < 0) return float_power(static_cast<double>(base), static_cast<double>(exponent));
  Integer result = 1;
  for (; exponent > 0; exponent >>= 1) {
    if ((exponent & 1) != 0) result = narrow(Wide{result} * base);
    if (exponent > 1) base = narrow(Wide{base} * base);
  }
  return result;
}

int shift_count(Integer count) {
  if (count < 0) throw ExpressionError("a negative shift count");
  return count > 64 ? 64 : static_cast<int>(count);
}

Value apply_to_integers(Operator op, Integer left, Integer right) {
  switch (op) {
    case Operator::add: return narrow(Wide{left} + right);
    case Operator::subtract: return narrow(Wide{left} - right);
    case Operator::multiply: return narrow(Wide{left} * right);
    case Operator::divide: return true_quotient(left, divisor(right));
    case Operator::floor_divide: {
      const Wide multiple = Wide{left} - floor_remainder(left, right);
      return narrow(multiple / right);
    }
    case Operator::modulo: return floor_remainder(left, right);
    case Operator::power: return integer_power(left, right);
    case Operator::shift_left: return narrow(Wide{left} << shift_count(right));
    case Operator::shift_right: return narrow(Wide{left} >> shift_count(right));
    case Operator::bit_and: return left & right;
    case Operator::bit_or: return left | right;
    default: return left ^ right;
  }
}

double apply_to_floats(Operator op, double left, double right) {
  switch (op) {
    case Operator::add: return left + right;
    case Operator::subtract: return left - right;
    case Operator::multiply: return left * right;
    case Operator::divide: return left / divisor(right);
    case Operator::floor_divide: return floor_quotient(left, right);
    case Operator::modulo: return floor_remainder(left, right);
    case Operator::power: return float_power(left, right);
    default: reject_floats(op);
  }
}

// Holds every integer and every double exactly.
long double exact(const Value& value) {
  if (is_float(value)) return std::get<double>(value);
  return static_cast<long double>(to_integer(value));
}

template <class T>
bool compare_alike(Operator op, const T& left, const T& right) {
  switch (op) {
    case Operator::less: return left < right;
    case Operator::less_equal: return left <= right;
    case Operator::greater: return left > right;
    case Operator::greater_equal: return left >= right;
    case Operator::equal: return left == right;
    default: return left != right;
  }
}

}  // namespace

std::string_view symbol(Operator op) {
  static constexpr std::array<std::string_view, 24> kSymbols{
      "+", "-",  "*", "/",  "//", "%",  "**", "<<",     ">>", "&", "|", "^",
      "<", "<=", ">", ">=", "==", "!=", "in", "not in", "-",  "+", "~", "not"};
  return kSymbols[static_cast<std::size_t>(op)];
}

Value apply_unary(Operator op, const Value& operand) {
  if (op == Operator::logical_not) return !is_true(operand);
  if (is_float(operand)) {
    if (op == Operator::invert) reject_floats(op);
    return op == Operator::negate ? -std::get<double>(operand) : std::get<double>(operand);
  }
  const Integer integer = to_integer(operand);
  if (op == Operator::invert) return ~integer;
  return op == Operator::negate ? narrow(-Wide{integer}) : integer;
}

Value apply_binary(Operator op, const Value& left, const Value& right) {
  if (is_float(left) || is_float(right)) {
    return finite(apply_to_floats(op, to_double(left), to_double(right)));
  }
  Value result = apply_to_integers(op, to_integer(left), to_integer(right));
  const bool bitwise = op == Operator::bit_and || op == Operator::bit_or || op == Operator::bit_xor;
  if (bitwise && std::holds_alternative<bool>(left) && std::holds_alternative<bool>(right)) {
    return is_true(result);
  }
  return result;
}

bool compare(Operator op, const Value& left, const Value& right) {
  if (is_name(left) && is_name(right)) {
    return compare_alike(op, std::get<std::string>(left), std::get<std::string>(right));
  }
  if ((is_name(left) || is_name(right)) && (op == Operator::equal || op == Operator::not_equal)) {
    return op == Operator::not_equal;
  }
  return compare_alike(op, exact(left), exact(right));
}

}  // namespace tunewright
