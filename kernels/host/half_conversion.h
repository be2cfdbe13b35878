// IEEE binary16 to and from float, in standard C++. Cases are chosen by masks, not branches, so
// that loops over these vectorize. No result depends on whether float subnormals are flushed.
#pragma once

#include <cstdint>

#include "bit_cast.h"

namespace tunewright::host::detail {

// The NaN that float_to_half() gives for every NaN. Processors disagree on which operand's payload
// an operation keeps, so payloads cannot be reproduced.
inline constexpr std::uint16_t half_nan = 0xffff;

// A float has 13 more fraction bits than a half, and an exponent bias larger by 112.
inline constexpr int extra_fraction_bits = 13;
inline constexpr std::uint32_t extra_bias = 112U << 23;

inline std::uint32_t choose(bool condition, std::uint32_t if_true, std::uint32_t if_false) {
  const std::uint32_t mask = 0 - static_cast<std::uint32_t>(condition);
  return (if_true & mask) | (if_false & ~mask);
}

inline float half_to_float(std::uint16_t half) {
  const std::int32_t magnitude = half & 0x7fff;
  const std::uint32_t normal = (magnitude << extra_fraction_bits) + extra_bias;
  const auto subnormal = bit_cast<std::uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
  std::uint32_t bits = choose(magnitude < 0x0400, subnormal, normal);
  bits |= choose(magnitude >= 0x7c00, 0x7f800000, 0);  // Infinity and NaN.
  return bit_cast<float>(bits | (half & 0x8000U) << 16);
}

// Rounds to nearest, ties to even.
inline std::uint16_t float_to_half(float value) {
  constexpr std::int32_t smallest_normal = 0x38800000;  // 2^-14
  constexpr std::int32_t overflow = 0x47800000;         // 2^16
  constexpr std::int32_t infinity = 0x7f800000;

  const auto bits = bit_cast<std::uint32_t>(value);
  const auto magnitude = static_cast<std::int32_t>(bits & 0x7fffffff);
  // Adding just under half a step, and one more if the kept part is odd, carries exactly when
  // rounding goes up: also into the exponent, and from there to infinity.
  const std::uint32_t odd = (bits >> extra_fraction_bits) & 1;
  const std::uint32_t normal = (magnitude - extra_bias + 0xfff + odd) >> extra_fraction_bits;
  // Floats from 0.5 to 1 are 2^-24 apart, as subnormal halves are, so the addition rounds.
  const std::uint32_t subnormal =
      bit_cast<std::uint32_t>(bit_cast<float>(magnitude) + 0.5F) - bit_cast<std::uint32_t>(0.5F);

  std::uint32_t half = choose(magnitude < smallest_normal, subnormal, normal);
  half = choose(magnitude >= overflow, 0x7c00, half) | ((bits >> 16) & 0x8000);
  return static_cast<std::uint16_t>(choose(magnitude > infinity, half_nan, half));
}

}  // namespace tunewright::host::detail
