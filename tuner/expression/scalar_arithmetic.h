// Python's arithmetic, on 64-bit integers that report overflow. Generated headers hold a copy.
#ifndef TUNEWRIGHT_SCALAR_ARITHMETIC_H
#define TUNEWRIGHT_SCALAR_ARITHMETIC_H

#include <cfloat>
#include <cmath>

#include "tuner/expression/scalar.h"

namespace tunewright::scalar {

inline constexpr Scalar kDivisionByZero = Scalar::failure("division by zero");

constexpr bool are_integers(Scalar a, Scalar b) { return a.is_integer() && b.is_integer(); }
constexpr bool are_numbers(Scalar a, Scalar b) { return a.is_number() && b.is_number(); }
constexpr bool can_divide(Scalar a, Scalar b) { return are_numbers(a, b) && b.holds(); }
constexpr Scalar bad_division(Scalar a, Scalar b) {
  return are_numbers(a, b) ? kDivisionByZero : misuse(a, b);
}
constexpr Scalar in_range(double x) {
  return x >= -DBL_MAX && x <= DBL_MAX ? Scalar::of(x) : kOverflow;
}
constexpr std::uint64_t magnitude(std::int64_t x) {
  return x < 0 ? 0 - static_cast<std::uint64_t>(x) : static_cast<std::uint64_t>(x);
}

constexpr Scalar identity(Scalar a) { return a.is_real() ? a : whole(a); }

constexpr Scalar negate(Scalar a) {
  if (!a.is_integer()) return a.is_real() ? Scalar::of(-a.real()) : misuse(a);
  return a.integer() == INT64_MIN ? kOverflow : Scalar::of(-a.integer());
}

constexpr Scalar add(Scalar a, Scalar b) {
  if (!are_numbers(a, b)) return misuse(a, b);
  if (!are_integers(a, b)) return in_range(a.as<double>() + b.as<double>());
  const std::int64_t x = a.integer(), y = b.integer();
  return (y > 0 ? x > INT64_MAX - y : x < INT64_MIN - y) ? kOverflow : Scalar::of(x + y);
}

constexpr Scalar subtract(Scalar a, Scalar b) {
  if (!are_numbers(a, b)) return misuse(a, b);
  if (!are_integers(a, b)) return in_range(a.as<double>() - b.as<double>());
  const std::int64_t x = a.integer(), y = b.integer();
  return (y < 0 ? x > INT64_MAX + y : x < INT64_MIN + y) ? kOverflow : Scalar::of(x - y);
}

constexpr Scalar multiply(Scalar a, Scalar b) {
  if (!are_numbers(a, b)) return misuse(a, b);
  if (!are_integers(a, b)) return in_range(a.as<double>() * b.as<double>());
  const std::uint64_t x = magnitude(a.integer()), y = magnitude(b.integer());
  const std::uint64_t most =
      magnitude((a.integer() < 0) != (b.integer() < 0) ? INT64_MIN : INT64_MAX);
  if ((x | y) > INT32_MAX && y != 0 && x > most / y) return kOverflow;
  return Scalar::of(a.integer() * b.integer());
}

// Rounds once, as Python does: converting large operands first would round three times.
constexpr double long_quotient(std::uint64_t dividend, std::uint64_t divisor) {
  std::uint64_t quotient = dividend / divisor, rest = dividend % divisor;
  double scale = 1;
  for (; rest != 0 && quotient >> 56 == 0; scale /= 2) {
    const bool bit = 2 * rest >= divisor;
    quotient = 2 * quotient + (bit ? 1 : 0);
    rest = 2 * rest - (bit ? divisor : 0);
  }
  return static_cast<double>(quotient | (rest != 0 ? 1 : 0)) * scale;
}

constexpr Scalar divide(Scalar a, Scalar b) {
  if (!can_divide(a, b)) return bad_division(a, b);
  if (!are_integers(a, b) || (magnitude(a.integer()) | magnitude(b.integer())) >> 53 == 0) {
    return in_range(a.as<double>() / b.as<double>());
  }
  const double quotient = long_quotient(magnitude(a.integer()), magnitude(b.integer()));
  return Scalar::of((a.integer() < 0) != (b.integer() < 0) ? -quotient : quotient);
}

struct Division {
  Scalar quotient;
  Scalar remainder;
};

inline Division divide_floats(double x, double y) {
  double remainder = std::fmod(x, y), quotient = (x - remainder) / y;
  if (remainder != 0 && (remainder < 0) != (y < 0)) {
    remainder += y;
    quotient -= 1;
  }
  const double below = std::floor(quotient), nearest = quotient - below > 0.5 ? below + 1 : below;
  return {in_range(quotient == 0 ? std::copysign(0.0, x / y) : nearest),
          in_range(remainder == 0 ? std::copysign(0.0, y) : remainder)};
}

constexpr Division divide_down(Scalar a, Scalar b) {
  if (!can_divide(a, b)) return {bad_division(a, b), bad_division(a, b)};
  if (!are_integers(a, b)) return divide_floats(a.as<double>(), b.as<double>());
  const std::int64_t x = a.integer(), y = b.integer();
  // Many processors divide 32 bits three times as fast as 64.
  if (static_cast<std::uint64_t>(x | y) <= UINT32_MAX) {
    const auto narrow_x = static_cast<std::uint32_t>(x), narrow_y = static_cast<std::uint32_t>(y);
    return {Scalar::of(narrow_x / narrow_y), Scalar::of(narrow_x % narrow_y)};
  }
  if (y == -1) return {negate(a), Scalar::of(0)};
  const bool rounded_up = x % y != 0 && (x < 0) != (y < 0);
  return {Scalar::of(x / y - (rounded_up ? 1 : 0)), Scalar::of(x % y + (rounded_up ? y : 0))};
}

constexpr Scalar floor_divide(Scalar a, Scalar b) { return divide_down(a, b).quotient; }
constexpr Scalar modulo(Scalar a, Scalar b) { return divide_down(a, b).remainder; }

inline Scalar float_power(double base, double exponent) {
  if (exponent < 0 && base == 0) return kDivisionByZero;
  if (base < 0 && exponent != std::floor(exponent)) {
    return Scalar::failure("a negative number to a fractional power");
  }
  return in_range(std::pow(base, exponent));
}

constexpr Scalar power(Scalar a, Scalar b) {
  if (!are_numbers(a, b)) return misuse(a, b);
  if (!are_integers(a, b) || b.integer() < 0) return float_power(a.as<double>(), b.as<double>());
  Scalar result = Scalar::of(1);
  for (std::int64_t exponent = b.integer(); exponent > 0; exponent >>= 1) {
    if ((exponent & 1) != 0) result = multiply(result, a);
    a = multiply(a, a);
  }
  return result;
}

constexpr Scalar bad_bits(Scalar a, Scalar b) {
  if (!are_numbers(a, b)) return misuse(a, b);
  return Scalar::failure(are_integers(a, b) ? "a negative shift count"
                                            : "a bitwise operator needs integers");
}

constexpr Scalar invert(Scalar a) {
  return a.is_integer() ? Scalar::of(~a.integer()) : bad_bits(a, a);
}

constexpr Scalar shift_left(Scalar a, Scalar b) {
  if (!are_integers(a, b) || b.integer() < 0) return bad_bits(a, b);
  if (!a.holds() || !b.holds()) return whole(a);
  // In two steps, since 2**63 does not fit but -1 << 63 does.
  return multiply(multiply(a, power(Scalar::of(2), Scalar::of(b.integer() - 1))), Scalar::of(2));
}

constexpr Scalar shift_right(Scalar a, Scalar b) {
  if (!are_integers(a, b) || b.integer() < 0) return bad_bits(a, b);
  return Scalar::of(a.integer() >> (b.integer() < 63 ? b.integer() : 63));
}

// Two flags give a flag.
constexpr Scalar combined_bits(Scalar a, Scalar b, std::int64_t bits) {
  if (!are_integers(a, b)) return bad_bits(a, b);
  return {a.kind() == b.kind() ? a.kind() : Scalar::Kind::integer, bits};
}
constexpr std::int64_t bits_of(Scalar a) { return a.is_integer() ? a.integer() : 0; }
constexpr Scalar and_bits(Scalar a, Scalar b) {
  return combined_bits(a, b, bits_of(a) & bits_of(b));
}
constexpr Scalar or_bits(Scalar a, Scalar b) {
  return combined_bits(a, b, bits_of(a) | bits_of(b));
}
constexpr Scalar xor_bits(Scalar a, Scalar b) {
  return combined_bits(a, b, bits_of(a) ^ bits_of(b));
}

}  // namespace tunewright::scalar

#endif
