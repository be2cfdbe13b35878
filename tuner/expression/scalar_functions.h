// The functions of the expression language. Generated headers hold a copy.
#ifndef TUNEWRIGHT_SCALAR_FUNCTIONS_H
#define TUNEWRIGHT_SCALAR_FUNCTIONS_H

#include "tuner/expression/scalar_arithmetic.h"
#include "tuner/expression/scalar_type.h"

namespace tunewright::scalar {

constexpr Scalar absolute(Scalar a) {
  // Adding zero turns -0.0 into 0.0.
  return a.as<double>() < 0 ? negate(a) : add(a, Scalar::of(0));
}

constexpr Scalar ceil_div(Scalar a, Scalar b) {
  const Division division = divide_down(a, b);
  return whole(add(division.quotient, Scalar::of(division.remainder.holds())));
}

constexpr Scalar round_up(Scalar a, Scalar b) { return multiply(ceil_div(a, b), b); }

constexpr Scalar to_int(Scalar a) {
  return whole(a).kind() == Scalar::Kind::not_whole ? Scalar::of(a.as<std::int64_t>()) : whole(a);
}

constexpr Scalar to_floor(Scalar a) { return subtract(to_int(a), less(a, to_int(a))); }
constexpr Scalar to_ceil(Scalar a) { return add(to_int(a), greater(a, to_int(a))); }

constexpr Scalar to_nearest(Scalar a) {
  const Scalar below = to_floor(a);
  if (!a.is_real() || !below.ok()) return below;
  const double middle = below.as<double>() + 0.5;
  const bool tie = a.real() == middle && a.real() != below.as<double>();
  return add(below, Scalar::of(tie ? below.integer() % 2 != 0 : a.real() > middle));
}

constexpr Scalar to_float(Scalar a) {
  return a.is_number() ? Scalar::of(a.as<double>()) : misuse(a);
}

constexpr Scalar binary_logarithm(Scalar a) {
  if (!a.is_number()) return misuse(a);
  if (a.as<double>() <= 0) return Scalar::failure("log2 needs a positive number");
  // Exact for a power of two, and so usable in a constant.
  for (int bit = 0; a.is_integer() && bit < 63; ++bit) {
    if (a.integer() == std::int64_t{1} << bit) return Scalar::of(static_cast<double>(bit));
  }
  return Scalar::of(std::log2(a.as<double>()));
}

constexpr Scalar square_root(Scalar a) {
  if (!a.is_number()) return misuse(a);
  if (a.as<double>() < 0) return Scalar::failure("sqrt of a negative number");
  return Scalar::of(std::sqrt(a.as<double>()));
}

constexpr Scalar size_of(Scalar a) {
  if (!a.ok()) return a;
  const std::optional<DataType> type = find_type(a.is_name() ? a.text() : "");
  return type ? Scalar::of(type->bytes()) : Scalar::failure("sizeof needs a type, such as f32");
}

}  // namespace tunewright::scalar

#endif
