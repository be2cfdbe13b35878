#include "tuner/expression/functions.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "tuner/expression/operators.h"
#include "tuner/expression/scalar_type.h"

namespace tunewright {
namespace {

using Arguments = std::span<const Value>;

template <Operator kBetter>
Value extreme(Arguments arguments) {
  const Value* best = arguments.data();
  for (const Value& value : arguments) {
    if (compare(kBetter, value, *best)) best = &value;
  }
  return *best;
}

Value absolute(Arguments arguments) {
  if (const auto* real = std::get_if<double>(arguments.data())) return std::abs(*real);
  return apply_unary(to_integer(arguments[0]) < 0 ? Operator::negate : Operator::identity,
                     arguments[0]);
}

Value rounded(const Value& value, double (*round)(double)) {
  const auto* real = std::get_if<double>(&value);
  return to_integer(real != nullptr ? Value(round(*real)) : value);
}

Value ceil_div(Arguments arguments) {
  const Value quotient = apply_binary(Operator::floor_divide, arguments[0], arguments[1]);
  const bool inexact = is_true(apply_binary(Operator::modulo, arguments[0], arguments[1]));
  return to_integer(apply_binary(Operator::add, quotient, inexact));
}

Value round_up(Arguments arguments) {
  return apply_binary(Operator::multiply, ceil_div(arguments), arguments[1]);
}

Value logarithm(Arguments arguments) {
  if (to_double(arguments[0]) <= 0) throw ExpressionError("log2 needs a positive number");
  return std::log2(to_double(arguments[0]));
}

Value square_root(Arguments arguments) {
  if (to_double(arguments[0]) < 0) throw ExpressionError("sqrt of a negative number");
  return std::sqrt(to_double(arguments[0]));
}

Value size_of(Arguments arguments) {
  const auto type = find_scalar_type(to_text(arguments[0]));
  if (!type) throw ExpressionError("sizeof needs a type, not '" + to_text(arguments[0]) + "'");
  return static_cast<std::int64_t>(info(*type).bytes);
}

constexpr std::size_t kAny = SIZE_MAX;

constexpr std::array<Function, 14> kFunctions{{
    {"min", 2, kAny, extreme<Operator::less>},
    {"max", 2, kAny, extreme<Operator::greater>},
    {"abs", 1, 1, absolute},
    {"ceil_div", 2, 2, ceil_div},
    {"round_up", 2, 2, round_up},
    {"int", 1, 1, [](Arguments a) { return rounded(a[0], std::trunc); }},
    {"floor", 1, 1, [](Arguments a) { return rounded(a[0], std::floor); }},
    {"ceil", 1, 1, [](Arguments a) { return rounded(a[0], std::ceil); }},
    {"round", 1, 1, [](Arguments a) { return rounded(a[0], std::nearbyint); }},
    {"float", 1, 1, [](Arguments a) { return Value(to_double(a[0])); }},
    {"pow", 2, 2, [](Arguments a) { return apply_binary(Operator::power, a[0], a[1]); }},
    {"log2", 1, 1, logarithm},
    {"sqrt", 1, 1, square_root},
    {"sizeof", 1, 1, size_of},
}};

}  // namespace

std::span<const Function> functions() { return kFunctions; }

const Function* find_function(std::string_view name) {
  const auto* found = std::ranges::find(kFunctions, name, &Function::name);
  return found == kFunctions.end() ? nullptr : found;
}

}  // namespace tunewright
