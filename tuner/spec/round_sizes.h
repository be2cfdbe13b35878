// Sizes that the tuner chooses. They are round, since kernels often serve only multiples of a tile.
#pragma once

#include <cmath>
#include <cstdint>

namespace tunewright::inline spec {

// The multiple of the largest power of two that lies within a factor of `slack` of `size`, or else
// the nearest whole number.
inline std::int64_t round_size(double size, double slack) {
  for (int exponent = std::ilogb(size) + 1; exponent > 0; --exponent) {
    const double round = std::ldexp(std::round(std::ldexp(size, -exponent)), exponent);
    if (round <= size * slack && round >= size / slack) return std::llround(round);
  }
  return std::llround(size);
}

}  // namespace tunewright::inline spec
