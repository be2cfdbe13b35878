#include <bit>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "kernels/half/reference.h"
#include "tests/kernels/gpu_test.cuh"
#include "tests/kernels/half/float_checks.h"
#include "tests/kernels/half/variants.h"

namespace tunewright::test {
namespace {

// How far each array starts past an aligned address, in elements.
struct Offsets {
  std::size_t first;
  std::size_t second;
};

struct Case {
  std::int64_t n;
  Offsets offsets;
};

// Aligned, misaligned in step, and out of step.
constexpr Offsets alignments[] = {{0, 0}, {1, 1}, {6, 6}, {0, 1}, {3, 0}, {2, 7}};

template <typename T>
void for_each_case(const std::function<void(const HalfVariant<T>&, Case)>& check) {
  for (const auto& variant : half_variants<T>()) {
    const std::int64_t tile = variant.tile;
    for (const std::int64_t n :
         std::vector<std::int64_t>{0, 1, 2, 7, 14, 33, tile - 1, tile, tile + 1, 3 * tile + 77}) {
      for (const Offsets offsets : alignments) {
        SCOPED_TRACE(::testing::Message() << variant.name << ", n " << n << ", offsets "
                                          << offsets.first << " and " << offsets.second);
        check(variant, {n, offsets});
        if (::testing::Test::HasFailure()) return;
      }
    }
  }
}

template <typename T>
std::vector<T> every_value() {
  std::vector<T> values(1 << 16);
  for (std::size_t bits = 0; bits < values.size(); ++bits) {
    values[bits] = std::bit_cast<T>(static_cast<std::uint16_t>(bits));
  }
  return values;
}

// Small integers make every partial sum exact, so one dropped or repeated term shows.
template <typename T>
std::vector<T> small_integers(std::int64_t count, unsigned seed) {
  auto values = uniform_values<T>(count, 1, 4, seed);
  for (T& value : values) value = static_cast<T>(std::floor(static_cast<float>(value)));
  return values;
}

template <typename T>
void check_dot(const HalfVariant<T>& variant, Case c) {
  const auto x = small_integers<T>(c.n, 1);
  const auto y = small_integers<T>(c.n, 2);
  const DeviceBuffer<T> device_x(x, c.offsets.first);
  const DeviceBuffer<T> device_y(y, c.offsets.second);
  const DeviceBuffer<float> result(1);
  ASSERT_CUDA(variant.dot(result.data(), device_x.data(), device_y.data(), c.n, nullptr));
  float expected = 0;
  reference::dot(&expected, x.data(), y.data(), c.n);
  EXPECT_EQ(result.download()[0], expected);
}

template <typename T>
void check_bias_gelu(const HalfVariant<T>& variant, const std::vector<T>& x,
                     const std::vector<T>& bias, Offsets offsets, std::size_t bias_offset) {
  const auto columns = std::ssize(bias);
  const auto rows = std::ssize(x) / columns;
  const DeviceBuffer<T> device_y(x.size(), offsets.first);
  const DeviceBuffer<T> device_x(x, offsets.second);
  const DeviceBuffer<T> device_bias(bias, bias_offset);
  ASSERT_CUDA(variant.bias_gelu(device_y.data(), device_x.data(), device_bias.data(), rows, columns,
                                nullptr));
  std::vector<T> expected(x.size());
  reference::bias_gelu(expected.data(), x.data(), bias.data(), rows, columns);
  // The reference's 1 + tanh cancels below about 1e-15.
  const Tolerance tolerance{one_ulp<T>.relative, one_ulp<T>.absolute + 1e-14};
  EXPECT_TRUE(all_close(device_y.download(), expected, tolerance));
}

template <typename T>
void check_to_f32(const HalfVariant<T>& variant, const std::vector<T>& x, Offsets offsets) {
  const DeviceBuffer<float> device_y(x.size(), offsets.first);
  const DeviceBuffer<T> device_x(x, offsets.second);
  ASSERT_CUDA(variant.to_f32(device_y.data(), device_x.data(), std::ssize(x), nullptr));
  std::vector<float> expected(x.size());
  reference::to_f32(expected.data(), x.data(), std::ssize(x));
  EXPECT_TRUE(all_close(device_y.download(), expected, {}));
}

template <typename T>
void check_from_f32(const HalfVariant<T>& variant, const std::vector<float>& x, Offsets offsets) {
  const DeviceBuffer<T> device_y(x.size(), offsets.first);
  const DeviceBuffer<float> device_x(x, offsets.second);
  ASSERT_CUDA(variant.from_f32(device_y.data(), device_x.data(), std::ssize(x), nullptr));
  std::vector<T> expected(x.size());
  reference::from_f32(expected.data(), x.data(), std::ssize(x));
  EXPECT_TRUE(all_close(device_y.download(), expected, {}));
}

template <typename T>
class Half : public GpuTest {
 protected:
  const HalfVariant<T> smallest_ = half_variants<T>()[0];
  const HalfVariant<T> typical_ = half_variants<T>()[1];
};
using HalfTypes = ::testing::Types<__half, __nv_bfloat16>;
TYPED_TEST_SUITE(Half, HalfTypes);

TYPED_TEST(Half, AxpyMatchesTheReferenceAtAwkwardSizesAndAlignments) {
  using T = TypeParam;
  for_each_case<T>([](const HalfVariant<T>& variant, Case c) {
    const auto a = static_cast<T>(-1.7F);
    const auto x = uniform_values<T>(c.n, -1, 1, 1);
    auto y = uniform_values<T>(c.n, -1, 1, 2);
    const DeviceBuffer<T> device_y(y, c.offsets.first);
    const DeviceBuffer<T> device_x(x, c.offsets.second);
    ASSERT_CUDA(variant.axpy(device_y.data(), device_x.data(), a, c.n, nullptr));
    reference::axpy(y.data(), x.data(), a, c.n);
    EXPECT_TRUE(all_close(device_y.download(), y, one_ulp<T>));
  });
}

TYPED_TEST(Half, AxpyAndBiasGeluWorkInPlace) {
  using T = TypeParam;
  constexpr std::int64_t rows = 131;
  constexpr std::int64_t columns = 72;
  const auto a = static_cast<T>(2.0F);
  const auto bias = uniform_values<T>(columns, -1, 1, 1);
  auto y = uniform_values<T>(rows * columns, -1, 1, 2);
  const DeviceBuffer<T> device_bias(bias);
  const DeviceBuffer<T> device_y(y);
  T* data = device_y.data();
  ASSERT_CUDA(this->typical_.axpy(data, data, a, rows * columns, nullptr));
  ASSERT_CUDA(this->typical_.bias_gelu(data, data, device_bias.data(), rows, columns, nullptr));
  reference::axpy(y.data(), y.data(), a, rows * columns);
  reference::bias_gelu(y.data(), y.data(), bias.data(), rows, columns);
  EXPECT_TRUE(all_close(device_y.download(), y, one_ulp<T>));
}

TYPED_TEST(Half, BiasGeluMatchesTheReferenceAtAwkwardShapesAndAlignments) {
  using T = TypeParam;
  for (const auto& variant : half_variants<T>()) {
    for (const std::int64_t columns : {1, 3, 8, 77, 1000}) {
      const std::int64_t rows = 2 * variant.tile / columns + 1;
      const auto x = uniform_values<T>(rows * columns, -4, 4, 1);
      const auto bias = uniform_values<T>(columns, -1, 1, 2);
      SCOPED_TRACE(::testing::Message() << variant.name << ", " << rows << " x " << columns);
      for (const Offsets offsets : alignments) check_bias_gelu(variant, x, bias, offsets, 0);
      check_bias_gelu(variant, x, bias, {0, 0}, 1);
    }
  }
}

TYPED_TEST(Half, GeluIsWithinOneUlpForEveryInput) {
  using T = TypeParam;
  check_bias_gelu(this->typical_, every_value<T>(), std::vector<T>(8, T(0.0F)), {0, 0}, 0);
}

TYPED_TEST(Half, ConversionsAreExactAtAwkwardSizesAndAlignments) {
  using T = TypeParam;
  for_each_case<T>([](const HalfVariant<T>& variant, Case c) {
    check_to_f32(variant, uniform_values<T>(c.n, -9, 9, 1), c.offsets);
    check_from_f32(variant, uniform_values<float>(c.n, -9, 9, 2), c.offsets);
  });
}

TYPED_TEST(Half, ToF32KeepsEveryValue) {
  check_to_f32(this->typical_, every_value<TypeParam>(), {0, 0});
}

TYPED_TEST(Half, FromF32RoundsEveryTieToEvenAndOverflowsToInfinity) {
  const auto values = every_value<TypeParam>();
  std::vector<float> x{std::numeric_limits<float>::max(), std::numeric_limits<float>::lowest()};
  for (std::size_t i = 1; i < values.size(); ++i) {
    const auto value = static_cast<float>(values[i]);
    const float tie = static_cast<float>(values[i - 1]) / 2 + value / 2;
    x.insert(x.end(), {value, tie, std::nextafter(tie, value)});
  }
  check_from_f32(this->typical_, x, {0, 0});
}

TYPED_TEST(Half, DotCountsEachTermOnceAtAwkwardSizesAndAlignments) {
  for_each_case<TypeParam>(check_dot<TypeParam>);
}

// The sum is also far beyond what 16 bits could accumulate.
TYPED_TEST(Half, DotCoversMoreTilesThanItHasBlocks) {
  check_dot(this->smallest_, {1000 * this->smallest_.tile + 3, {1, 1}});
}

TYPED_TEST(Half, NegativeAndOverflowingSizesAreRefused) {
  using T = TypeParam;
  const auto& variant = this->smallest_;
  constexpr std::int64_t huge = std::int64_t{1} << 50;
  EXPECT_EQ(variant.axpy(nullptr, nullptr, T{}, -1, nullptr), cudaErrorInvalidValue);
  EXPECT_EQ(variant.dot(nullptr, nullptr, nullptr, -1, nullptr), cudaErrorInvalidValue);
  EXPECT_EQ(variant.bias_gelu(nullptr, nullptr, nullptr, -1, -1, nullptr), cudaErrorInvalidValue);
  EXPECT_EQ(variant.bias_gelu(nullptr, nullptr, nullptr, huge, huge, nullptr),
            cudaErrorInvalidValue);
  EXPECT_EQ(variant.to_f32(nullptr, nullptr, huge, nullptr), cudaErrorInvalidConfiguration);
}

using Elementwise = GpuTest;

TEST_F(Elementwise, IndicesPast32BitsAreVisitedOnce) {
  constexpr std::int64_t n = (std::int64_t{1} << 32) + 12'345'678;
  const DeviceBuffer<unsigned long long> totals(std::vector<unsigned long long>(2, 0));
  ASSERT_CUDA(walk_indices(totals.data(), n, 5));
  const auto count_and_sum = totals.download();
  EXPECT_EQ(count_and_sum[0], 1ULL * n);
  EXPECT_EQ(count_and_sum[1], 1ULL * (n / 2) * (n - 1));
}

}  // namespace
}  // namespace tunewright::test
