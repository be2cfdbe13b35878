#include "kernels/host/half_conversion.h"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstdint>

namespace tunewright::host::detail {
namespace {

float compiler_float(std::uint32_t half) {
  return static_cast<float>(std::bit_cast<_Float16>(static_cast<std::uint16_t>(half)));
}

std::uint16_t compiler_half(float value) {
  return std::isnan(value) ? half_nan : std::bit_cast<std::uint16_t>(static_cast<_Float16>(value));
}

TEST(HalfConversion, WidensEveryHalfAsTheCompilerDoes) {
  for (std::uint32_t half = 0; half <= 0xffff; ++half) {
    const float expected = compiler_float(half);
    const float actual = half_to_float(static_cast<std::uint16_t>(half));
    if (std::isnan(expected)) {
      ASSERT_TRUE(std::isnan(actual)) << half;
    } else {
      ASSERT_EQ(std::bit_cast<std::uint32_t>(actual), std::bit_cast<std::uint32_t>(expected));
    }
  }
}

TEST(HalfConversion, NarrowsEveryHalfBackToItself) {
  for (std::uint32_t half = 0; half <= 0xffff; ++half) {
    const float value = compiler_float(half);
    ASSERT_EQ(float_to_half(value), std::isnan(value) ? half_nan : half);
  }
}

TEST(HalfConversion, RoundsToNearestAndTiesToEvenBetweenEveryPairOfHalves) {
  for (const std::uint32_t sign : {0x0000U, 0x8000U}) {
    for (std::uint32_t low = sign; low < sign + 0x7bff; ++low) {
      const float tie = (compiler_float(low) + compiler_float(low + 1)) / 2;
      ASSERT_EQ(float_to_half(std::nextafter(tie, 0.0F)), low);
      ASSERT_EQ(float_to_half(tie), low + low % 2);
      ASSERT_EQ(float_to_half(std::nextafter(tie, 2 * tie)), low + 1);
    }
  }
}

TEST(HalfConversion, OverflowsFromHalfAStepPastTheLargestHalf) {
  EXPECT_EQ(float_to_half(std::nextafter(65520.0F, 0.0F)), 0x7bff);
  EXPECT_EQ(float_to_half(65520.0F), 0x7c00);
  EXPECT_EQ(float_to_half(-1e30F), 0xfc00);
}

TEST(HalfConversion, NarrowsFloatsOfEveryExponentAsTheCompilerDoes) {
  constexpr std::uint64_t prime_stride = 16'411;
  for (std::uint64_t bits = 0; bits <= UINT32_MAX; bits += prime_stride) {
    const auto value = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    ASSERT_EQ(float_to_half(value), compiler_half(value)) << "float bits " << bits;
  }
}

}  // namespace
}  // namespace tunewright::host::detail
