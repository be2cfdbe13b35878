// One element of a buffer: how it is encoded, generated and compared. Host and device run this same
// code, so both see the same data and reach the same verdict.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "tuner/judge/random_bits.h"

namespace tunewright::inline judge {

struct Encoding {
  int bytes = 1;
  int fraction_bits = 0;  // 0 for integers
  bool is_signed = false;
};

template <class To, class From>
TUNEWRIGHT_ANYWHERE To same_bits(From from) {
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

TUNEWRIGHT_ANYWHERE std::uint64_t low_bits(int count) { return ~std::uint64_t{0} >> (64 - count); }

TUNEWRIGHT_ANYWHERE double power_of_two(int exponent) {
  return same_bits<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
}

// e4m3 has no infinities. Its top exponent holds numbers, and only all ones is NaN.
TUNEWRIGHT_ANYWHERE bool is_e4m3(Encoding encoding) { return encoding.fraction_bits == 3; }

// Of 8 or 16 bits.
TUNEWRIGHT_ANYWHERE double decode_short_float(std::uint64_t bits, Encoding encoding) {
  const int fraction_bits = encoding.fraction_bits, sign_bit = 8 * encoding.bytes - 1;
  const int top_exponent = static_cast<int>(low_bits(sign_bit - fraction_bits));
  const int exponent = static_cast<int>(bits >> fraction_bits) & top_exponent;
  std::uint64_t fraction = bits & low_bits(fraction_bits);
  double magnitude = 0;
  if (exponent == top_exponent && (!is_e4m3(encoding) || fraction == low_bits(fraction_bits))) {
    magnitude = same_bits<double>(0x7ff0000000000000 | (fraction << (52 - fraction_bits)));
  } else {
    if (exponent != 0) fraction |= std::uint64_t{1} << fraction_bits;
    const int scale = (exponent == 0 ? 1 : exponent) - top_exponent / 2 - fraction_bits;
    magnitude = static_cast<double>(fraction) * power_of_two(scale);
  }
  return same_bits<double>(same_bits<std::uint64_t>(magnitude) | bits >> sign_bit << 63);
}

// Rounds once, to nearest even. Going through `float` would round twice.
TUNEWRIGHT_ANYWHERE std::uint64_t encode_short_float(double value, Encoding encoding) {
  const int fraction_bits = encoding.fraction_bits, sign_bit = 8 * encoding.bytes - 1;
  const auto wide = same_bits<std::uint64_t>(value);
  const std::uint64_t sign = wide >> 63 << sign_bit, nan = low_bits(sign_bit);
  const std::uint64_t top_exponent = low_bits(sign_bit - fraction_bits);
  const std::uint64_t overflow = is_e4m3(encoding) ? nan : top_exponent << fraction_bits;
  const int bias = static_cast<int>(top_exponent / 2);
  int exponent = static_cast<int>((wide >> 52) & 0x7ff) - 1023;
  if (exponent > bias + 1) return sign | (std::isnan(value) ? nan : overflow);
  if (exponent < 1 - bias) exponent = 1 - bias;
  const double steps = rint(fabs(value) * power_of_two(fraction_bits - exponent));
  // The leading 1 of `steps`, and any carry from rounding, add to the exponent field.
  const std::uint64_t bits = (static_cast<std::uint64_t>(exponent + bias - 1) << fraction_bits) +
                             static_cast<std::uint64_t>(steps);
  return sign | (bits < overflow ? bits : overflow);
}

TUNEWRIGHT_ANYWHERE std::int64_t sign_extended(std::uint64_t bits, int bytes) {
  return static_cast<std::int64_t>(bits << (64 - 8 * bytes)) >> (64 - 8 * bytes);
}

TUNEWRIGHT_ANYWHERE double decode(std::uint64_t bits, Encoding encoding) {
  if (encoding.fraction_bits == 0) {
    return encoding.is_signed ? static_cast<double>(sign_extended(bits, encoding.bytes))
                              : static_cast<double>(bits);
  }
  if (encoding.bytes == 8) return same_bits<double>(bits);
  if (encoding.bytes == 4) return same_bits<float>(static_cast<std::uint32_t>(bits));
  return decode_short_float(bits, encoding);
}

TUNEWRIGHT_ANYWHERE std::uint64_t encode_float(double value, Encoding encoding) {
  if (encoding.bytes == 8) return same_bits<std::uint64_t>(value);
  if (encoding.bytes == 4) return same_bits<std::uint32_t>(static_cast<float>(value));
  return encode_short_float(value, encoding);
}

TUNEWRIGHT_ANYWHERE std::uint64_t load_element(const void* buffer, std::uint64_t index, int bytes) {
  switch (bytes) {
    case 1: return static_cast<const std::uint8_t*>(buffer)[index];
    case 2: return static_cast<const std::uint16_t*>(buffer)[index];
    case 4: return static_cast<const std::uint32_t*>(buffer)[index];
    default: return static_cast<const std::uint64_t*>(buffer)[index];
  }
}

TUNEWRIGHT_ANYWHERE void store_element(void* buffer, std::uint64_t index, int bytes,
                                       std::uint64_t bits) {
  switch (bytes) {
    case 1: static_cast<std::uint8_t*>(buffer)[index] = static_cast<std::uint8_t>(bits); break;
    case 2: static_cast<std::uint16_t*>(buffer)[index] = static_cast<std::uint16_t>(bits); break;
    case 4: static_cast<std::uint32_t*>(buffer)[index] = static_cast<std::uint32_t>(bits); break;
    default: static_cast<std::uint64_t*>(buffer)[index] = bits;
  }
}

// A rule that gives each element from its index alone.
struct Pattern {
  enum class Kind { constant, iota, integers, floats, sparse_bits };

  Kind kind = Kind::constant;
  Encoding encoding;
  std::uint64_t stream = 0;
  std::uint64_t first = 0;  // constant: the bits. integers: the least. floats: the least's bits
  std::uint64_t span = 0;   // integers: how many, 0 for all. sparse_bits: a 1's odds, of 256
  double low = 0;
  double high = 0;
};

// Each bit is 1 with odds of `odds` in 256.
TUNEWRIGHT_ANYWHERE std::uint64_t sparse_bits(std::uint64_t stream, std::uint64_t index,
                                              std::uint64_t odds) {
  std::uint64_t bits = 0;
  for (int digit = 0; digit < 8; ++digit) {
    const bool set = ((odds >> digit) & 1) != 0;
    if (!set && bits == 0) continue;
    const std::uint64_t random = random_bits(stream, index * 8 + digit);
    bits = set ? bits | random : bits & random;
  }
  return bits;
}

// Rounding may land on the excluded bound, which wraps round to the least value.
TUNEWRIGHT_ANYWHERE std::uint64_t float_between(const Pattern& pattern, std::uint64_t random) {
  const double unit = static_cast<double>(random >> 11) * 0x1p-53;
  const double exact = fma(unit, pattern.high - pattern.low, pattern.low);
  const std::uint64_t bits = encode_float(exact, pattern.encoding);
  // No rounding moves a value this far, so most need no decoding.
  const double reach = (fabs(pattern.low) + fabs(pattern.high) + 0x1p-14) *
                       power_of_two(-pattern.encoding.fraction_bits);
  if (exact > pattern.low + reach && exact < pattern.high - reach) return bits;
  const double value = decode(bits, pattern.encoding);
  return value >= pattern.low && value < pattern.high ? bits : pattern.first;
}

TUNEWRIGHT_ANYWHERE std::uint64_t element_of(const Pattern& pattern, std::uint64_t index) {
  const bool is_float = pattern.encoding.fraction_bits != 0;
  switch (pattern.kind) {
    case Pattern::Kind::constant: return pattern.first;
    case Pattern::Kind::iota:
      return is_float ? encode_float(static_cast<double>(index), pattern.encoding) : index;
    case Pattern::Kind::integers: {
      const std::uint64_t random = random_bits(pattern.stream, index);
      return pattern.span == 0 ? random : pattern.first + random % pattern.span;
    }
    case Pattern::Kind::floats: return float_between(pattern, random_bits(pattern.stream, index));
    default: {
      const std::uint64_t bits = sparse_bits(pattern.stream, index, pattern.span);
      return is_float ? float_between(pattern, bits) : bits;
    }
  }
}

// What an unwritten float holds: a quiet NaN that arithmetic does not make by itself.
TUNEWRIGHT_ANYWHERE std::uint64_t float_poison(Encoding encoding) {
  if (encoding.bytes == 1) return 0xff;
  const std::uint64_t quiet_nan =
      low_bits(8 * encoding.bytes - 1) & ~low_bits(encoding.fraction_bits - 1);
  return quiet_nan | (0xa5a5a5a5a5a5a5a5 & low_bits(encoding.fraction_bits - 1));
}

struct Tolerance {
  double relative = 0;
  double absolute = 0;
  bool of_complex_numbers = false;
};

// Poison matches only poison, NaN only NaN, and an infinity only itself. The two zeros are equal.
TUNEWRIGHT_ANYWHERE bool element_matches(std::uint64_t actual, std::uint64_t expected,
                                         Encoding encoding, Tolerance tolerance) {
  if (actual == expected) return true;
  if (encoding.fraction_bits == 0) {
    if (tolerance.relative == 0 && tolerance.absolute == 0) return false;
  } else if (actual == float_poison(encoding) || expected == float_poison(encoding)) {
    return false;
  }
  const double got = decode(actual, encoding), wanted = decode(expected, encoding);
  if (!std::isfinite(got) || !std::isfinite(wanted)) return std::isnan(got) && std::isnan(wanted);
  return fabs(got - wanted) <= tolerance.absolute + tolerance.relative * fabs(wanted);
}

TUNEWRIGHT_ANYWHERE double finite_magnitude(std::uint64_t bits, Encoding encoding) {
  const double value = decode(bits, encoding);
  return std::isfinite(value) ? fabs(value) : 0;
}

// The error of one part of a complex number is relative to the size of both: a part near zero
// inherits the rounding of the other.
TUNEWRIGHT_ANYWHERE bool matches_at(const void* actual, const void* expected, std::uint64_t index,
                                    Encoding encoding, Tolerance tolerance) {
  if (tolerance.of_complex_numbers) {
    const std::uint64_t other = load_element(expected, index ^ 1, encoding.bytes);
    tolerance.absolute += tolerance.relative * finite_magnitude(other, encoding);
  }
  return element_matches(load_element(actual, index, encoding.bytes),
                         load_element(expected, index, encoding.bytes), encoding, tolerance);
}

struct Mismatches {
  std::uint64_t count = 0;
  std::uint64_t first = ~std::uint64_t{0};
};

}  // namespace tunewright::inline judge
