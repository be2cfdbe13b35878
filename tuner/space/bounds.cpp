#include "tuner/space/bounds.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "tuner/expression/functions.h"

namespace tunewright::inline space {
namespace {

constexpr Bounds::Kind kInteger = Bounds::Kind::integer;

Bounds between(Bounds::Kind kind, double low, double high) {
  return low > -0x1p53 && high < 0x1p53 ? Bounds{kind, low, high} : Bounds{};
}

Bounds truth(bool surely, bool possibly) {
  return {kInteger, surely ? 1.0 : 0.0, possibly ? 1.0 : 0.0};
}

bool spans_zero(const Bounds& bounds) { return bounds.low <= 0 && bounds.high >= 0; }

double factor_of(const Bounds& bounds) {
  return bounds.is_single() ? std::abs(bounds.low) : bounds.factor;
}

bool never_divides(const Bounds& divisor, const Bounds& dividend) {
  return divisor.factor > 1 && dividend.is_single() && std::fmod(dividend.low, divisor.factor) != 0;
}

Value value_at(const Bounds& bounds, double end) {
  return bounds.kind == kInteger ? Value(static_cast<std::int64_t>(end)) : Value(end);
}

// A function that is monotonic in each argument has its extremes at the corners.
template <class Compute>
Bounds at_corners(Bounds::Kind kind, const Bounds& x, const Bounds& y, Compute compute) {
  const auto [low, high] = std::minmax({compute(x.low, y.low), compute(x.low, y.high),
                                        compute(x.high, y.low), compute(x.high, y.high)});
  return between(kind, low, high);
}

// The same by the language's own arithmetic, which is slower.
template <class Compute>
Bounds evaluated_at_corners(const Bounds& x, const Bounds& y, Compute compute) {
  const auto corner = [&](double a, double b) {
    return bounds_of(compute(value_at(x, a), value_at(y, b)));
  };
  try {
    const Bounds first = corner(x.low, y.low);
    if (x.is_single() && y.is_single()) return first;
    return hull(hull(first, corner(x.low, y.high)),
                hull(corner(x.high, y.low), corner(x.high, y.high)));
  } catch (const ExpressionError&) {
    return {};
  }
}

Bounds bound_product(Bounds::Kind kind, const Bounds& left, const Bounds& right) {
  Bounds product = at_corners(kind, left, right, std::multiplies());
  if (product.kind == kInteger && !product.is_single())
    product.factor = factor_of(left) * factor_of(right);
  return product;
}

Bounds bound_remainder(const Bounds& left, const Bounds& right) {
  if (left.low >= 0 && left.high < right.low) return left;
  if (left.low >= 0 && right.is_single() && left.high - left.low < right.low) {
    const auto remainder = [&](double end) {
      return static_cast<double>(static_cast<std::int64_t>(end) %
                                 static_cast<std::int64_t>(right.low));
    };
    const double low = remainder(left.low), high = low + (left.high - left.low);
    if (high < right.low) return {kInteger, low, high};
  }
  return {kInteger, never_divides(right, left) ? 1.0 : 0.0, right.high - 1};
}

// For operands that are not negative.
Bounds bound_bits(Operator op, const Bounds& left, const Bounds& right) {
  if (op == Operator::bit_and) return {kInteger, 0, std::min(left.high, right.high)};
  const double larger = std::max(left.high, right.high);
  return between(kInteger, op == Operator::bit_or ? std::max(left.low, right.low) : 0,
                 larger <= 1 ? larger : left.high + right.high);
}

}  // namespace

Bounds bounds_of(const Value& value) {
  if (is_name(value)) return {};
  const double number = to_double(value);
  return between(std::holds_alternative<double>(value) ? Bounds::Kind::number : kInteger, number,
                 number);
}

Bounds hull(const Bounds& a, const Bounds& b) {
  if (a.is_numeric() != b.is_numeric()) return {};
  return {std::max(a.kind, b.kind), std::min(a.low, b.low), std::max(a.high, b.high)};
}

Bounds bound_unary(Operator op, const Bounds& operand) {
  if (!operand.is_numeric()) return {};
  switch (op) {
    case Operator::logical_not: return truth(operand.surely_false(), !operand.surely_true());
    case Operator::negate: return {operand.kind, -operand.high, -operand.low};
    case Operator::invert:
      return operand.kind == kInteger ? between(kInteger, -operand.high - 1, -operand.low - 1)
                                      : Bounds{};
    default: return operand;
  }
}

Bounds bound_binary(Operator op, const Bounds& left, const Bounds& right) {
  if (!left.is_numeric() || !right.is_numeric()) return {};
  const Bounds::Kind kind = std::max(left.kind, right.kind);
  const bool whole = kind == kInteger, single = left.is_single() && right.is_single();
  const bool natural = whole && left.low >= 0 && right.low >= 0;
  bool monotonic = natural;
  switch (op) {
    case Operator::add: return between(kind, left.low + right.low, left.high + right.high);
    case Operator::subtract: return between(kind, left.low - right.high, left.high - right.low);
    case Operator::multiply: return bound_product(kind, left, right);
    case Operator::divide:
      if (spans_zero(right)) return {};
      return at_corners(Bounds::Kind::number, left, right, std::divides());
    case Operator::floor_divide:
      if (spans_zero(right)) return {};
      monotonic = whole;
      break;
    case Operator::modulo:
      if (spans_zero(right)) return {};
      if (natural || (whole && right.low > 0 && !single)) return bound_remainder(left, right);
      break;
    case Operator::bit_and:
    case Operator::bit_or:
    case Operator::bit_xor:
      if (natural && !single) return bound_bits(op, left, right);
      break;
    default: break;
  }
  if (!single && !monotonic) return {};
  return evaluated_at_corners(
      left, right, [op](const Value& a, const Value& b) { return apply_binary(op, a, b); });
}

Bounds bound_comparison(Operator op, const Bounds& left, const Bounds& right) {
  if (left.kind == Bounds::Kind::unknown || right.kind == Bounds::Kind::unknown) return {};
  if (op == Operator::equal || op == Operator::not_equal) {
    const bool meet = left.is_numeric() == right.is_numeric() && left.low <= right.high &&
                      right.low <= left.high && !never_divides(left, right) &&
                      !never_divides(right, left);
    const bool same = meet && left.is_single() && right.is_single();
    return op == Operator::equal ? truth(same, meet) : truth(!meet, !same);
  }
  if (!left.is_numeric() || !right.is_numeric()) return {};
  switch (op) {
    case Operator::less: return truth(left.high < right.low, left.low < right.high);
    case Operator::less_equal: return truth(left.high <= right.low, left.low <= right.high);
    case Operator::greater: return truth(left.low > right.high, left.high > right.low);
    default: return truth(left.low >= right.high, left.high >= right.low);
  }
}

Bounds bound_conjunction(const Bounds& left, const Bounds& right) {
  return bound_conditional(left, right, {left.kind, 0, 0});
}

Bounds bound_disjunction(const Bounds& left, const Bounds& right) {
  Bounds if_true = left;
  if (left.kind == kInteger && left.low == 0) if_true.low = 1;
  return bound_conditional(left, if_true, right);
}

Bounds bound_conditional(const Bounds& condition, const Bounds& then, const Bounds& otherwise) {
  if (!condition.is_numeric()) return {};
  if (condition.surely_true()) return then;
  return condition.surely_false() ? otherwise : hull(then, otherwise);
}

Bounds bound_call(std::string_view function, const Bounds& first, const Bounds& second) {
  if (!first.is_numeric() || !second.is_numeric()) return {};
  const Bounds::Kind kind = std::max(first.kind, second.kind);
  if (function == "min") {
    return {kind, std::min(first.low, second.low), std::min(first.high, second.high)};
  }
  if (function == "max") {
    return {kind, std::max(first.low, second.low), std::max(first.high, second.high)};
  }
  if (function == "abs") {
    return {first.kind, std::max({0.0, first.low, -first.high}), std::max(-first.low, first.high)};
  }
  if (function == "pow") return bound_binary(Operator::power, first, second);
  if (function == "round_up") {
    return bound_binary(Operator::multiply, bound_call("ceil_div", first, second), second);
  }
  constexpr std::array<std::string_view, 7> kRising{"int",   "floor", "ceil", "round",
                                                    "float", "log2",  "sqrt"};
  const bool monotonic = function == "ceil_div" ? kind == kInteger && !spans_zero(second)
                                                : std::ranges::count(kRising, function) != 0;
  if (!monotonic && !(first.is_single() && second.is_single())) return {};
  const Function& callee = *find_function(function);
  return evaluated_at_corners(first, second, [&](const Value& a, const Value& b) {
    const std::array arguments{a, b};
    return callee.call({arguments.data(), callee.fewest_arguments});
  });
}

}  // namespace tunewright::inline space
