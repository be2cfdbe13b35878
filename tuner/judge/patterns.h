// Values, fills and tolerances by type.
#pragma once

#include <span>
#include <string>

#include "tuner/expression/scalar_type.h"
#include "tuner/expression/value.h"
#include "tuner/judge/element.h"

namespace tunewright::inline judge {

constexpr Encoding encoding_of(ScalarType type) {
  using enum ScalarType;
  const int fraction_bits = type == f64    ? 52
                            : type == f32  ? 23
                            : type == f16  ? 10
                            : type == bf16 ? 7
                            : type == e4m3 ? 3
                            : type == e5m2 ? 2
                                           : 0;
  return {static_cast<int>(info(type).bytes), fraction_bits, info(type).is_signed};
}

// These throw ExpressionError for a value that the type cannot hold.
std::uint64_t encode_value(const Value& value, ScalarType type);
Pattern constant_pattern(const Value& value, ScalarType type);
Pattern range_pattern(const Value& low, const Value& high, ScalarType type, std::uint64_t stream);
// `entropy` is that of each bit, from 0 to 1. Floats take their place in [-1, 1) from such bits.
Pattern entropy_pattern(double entropy, ScalarType type, std::uint64_t stream);

// Floats in [-1, 1), integers over their range.
Pattern uniform_pattern(ScalarType type, std::uint64_t stream);
Pattern iota_pattern(ScalarType type);

// Integers have no spare value, so their poison varies by index: a right answer that happens to
// equal it hides one element, not a class of them.
Pattern poison_pattern(ScalarType type, std::uint64_t stream);

// Ordinary numbers, since a NaN would absorb a stray `y[n] += x[n]` without changing.
Pattern guard_pattern(ScalarType type, std::uint64_t stream);

// The absolute term shrinks with outputs whose largest magnitude is under 1, or zeros would pass.
Tolerance default_tolerance(ScalarType type, double largest_expected);

std::string element_text(std::uint64_t bits, ScalarType type);

}  // namespace tunewright::inline judge
