// Inputs and comparisons for tests of floating-point kernels.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include "kernels/half/portability.h"

namespace tunewright::test {

struct Tolerance {
  double relative = 0;
  double absolute = 0;
};

// One unit in the last place, for normal and subnormal numbers.
template <typename T>
constexpr Tolerance one_ulp{0x1p-23, 0x1p-149};
template <>
inline constexpr Tolerance one_ulp<__half>{0x1p-10, 0x1p-24};
template <>
inline constexpr Tolerance one_ulp<__nv_bfloat16>{0x1p-7, 0x1p-133};

template <typename T>
std::vector<T> uniform_values(std::int64_t count, float low, float high, unsigned seed) {
  std::minstd_rand engine(seed);
  std::uniform_real_distribution<float> distribution(low, high);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(distribution(engine));
  return values;
}

inline bool is_close(double actual, double expected, Tolerance tolerance) {
  if (std::isnan(expected)) return std::isnan(actual);
  if (std::isinf(expected)) return actual == expected;
  return std::abs(actual - expected) <=
         tolerance.absolute + tolerance.relative * std::abs(expected);
}

template <typename T>
::testing::AssertionResult all_close(const std::vector<T>& actual, const std::vector<T>& expected,
                                     Tolerance tolerance) {
  if (actual.size() != expected.size()) return ::testing::AssertionFailure() << "sizes differ";
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const auto got = static_cast<float>(actual[i]);
    const auto wanted = static_cast<float>(expected[i]);
    if (!is_close(got, wanted, tolerance)) {
      return ::testing::AssertionFailure()
             << "element " << i << " is " << got << ", not " << wanted;
    }
  }
  return ::testing::AssertionSuccess();
}

}  // namespace tunewright::test
