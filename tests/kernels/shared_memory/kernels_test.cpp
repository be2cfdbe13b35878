#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include "kernels/shared_memory/launch.h"
#include "kernels/shared_memory/reference.h"
#include "tests/kernels/gpu_test.cuh"
#include "tests/kernels/half/float_checks.h"
#include "tests/kernels/shared_memory/variants.h"

namespace tunewright::test {
namespace {

struct Shape {
  std::int64_t rows;
  std::int64_t columns;

  std::int64_t size() const { return rows * columns; }
};

// How far each array starts past an aligned address, in elements.
struct Offsets {
  std::size_t output = 0;
  std::size_t input = 0;
};

// Aligned, misaligned in step, and out of step.
constexpr Offsets alignments[] = {{0, 0}, {3, 3}, {0, 1}, {5, 0}};

std::string describe(const std::string& variant, Shape shape, Offsets offsets) {
  return (::testing::Message() << variant << ", " << shape.rows << " x " << shape.columns
                               << ", offsets " << offsets.output << " and " << offsets.input)
      .GetString();
}

int max_shared_bytes() {
  int bytes = 0;
  throw_on_error(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0),
                 "reading the shared memory limit");
  return bytes;
}

template <typename T>
class Softmax : public GpuTest {
 protected:
  static void check(const std::vector<T>& x, Shape shape, Offsets offsets, bool in_place = false) {
    std::vector<T> expected(x.size());
    reference::softmax(expected.data(), x.data(), shape.rows, shape.columns);
    const Tolerance tolerance = sizeof(T) == 2 ? one_ulp<T> : Tolerance{1e-5, 0};
    for (const auto& variant : softmax_variants<T>()) {
      SCOPED_TRACE(describe(variant.name, shape, offsets));
      const DeviceBuffer<T> input(x, offsets.input);
      const DeviceBuffer<T> separate(x.size(), offsets.output);
      const DeviceBuffer<T>& output = in_place ? input : separate;
      ASSERT_CUDA(variant.launch(output.data(), input.data(), shape.rows, shape.columns, nullptr));
      EXPECT_TRUE(all_close(output.download(), expected, tolerance));
    }
  }
};
using SoftmaxTypes = ::testing::Types<__half, __nv_bfloat16, float>;
TYPED_TEST_SUITE(Softmax, SoftmaxTypes);

TYPED_TEST(Softmax, MatchesTheReferenceAtAwkwardShapesAndAlignments) {
  for (const Shape shape :
       {Shape{0, 5}, {5, 0}, {1, 1}, {9, 3}, {17, 14}, {7, 64}, {3, 1023}, {3, 1024}, {9, 1025}}) {
    const auto x = uniform_values<TypeParam>(shape.size(), -4, 4, 1);
    for (const Offsets offsets : alignments) this->check(x, shape, offsets);
  }
}

TYPED_TEST(Softmax, TakesRowsLargerThanSharedMemory) {
  const Shape shape{2, max_shared_bytes() / static_cast<int>(sizeof(TypeParam)) + 101};
  const auto x = uniform_values<TypeParam>(shape.size(), -8, 8, 1);
  this->check(x, shape, {0, 1});
  this->check(x, shape, {}, true);
}

TYPED_TEST(Softmax, GivesMaskedElementsZeroAndSurvivesLargeInputs) {
  const Shape shape{3, 2001};
  auto x = uniform_values<TypeParam>(shape.size(), -30000, -29990, 1);
  std::fill_n(x.begin(), 1990, static_cast<TypeParam>(-std::numeric_limits<float>::infinity()));
  x.back() = static_cast<TypeParam>(60000.0F);
  this->check(x, shape, {});
}

template <typename T>
class Transpose : public GpuTest {};
using TransposeTypes = ::testing::Types<std::uint8_t, __half, float, double>;
TYPED_TEST_SUITE(Transpose, TransposeTypes);

TYPED_TEST(Transpose, MovesEveryBitAtAwkwardShapesAndAlignments) {
  using T = TypeParam;
  std::minstd_rand engine(1);
  for (const Shape shape : {Shape{0, 3},
                            {3, 0},
                            {1, 1},
                            {1, 300},
                            {300, 1},
                            {127, 65},
                            {129, 64},
                            {128, 63},
                            {128, 64},
                            {272, 144}}) {
    std::vector<T> x(shape.size());
    const std::size_t bytes = x.size() * sizeof(T);
    std::generate_n(reinterpret_cast<unsigned char*>(x.data()), bytes, std::ref(engine));
    std::vector<T> expected(x.size());
    reference::transpose(expected.data(), x.data(), shape.rows, shape.columns);
    for (const auto& variant : transpose_variants<T>()) {
      for (const Offsets offsets : alignments) {
        SCOPED_TRACE(describe(variant.name, shape, offsets));
        const DeviceBuffer<T> input(x, offsets.input);
        const DeviceBuffer<T> output(x.size(), offsets.output);
        ASSERT_CUDA(
            variant.launch(output.data(), input.data(), shape.rows, shape.columns, nullptr));
        const auto actual = output.download();
        ASSERT_TRUE(bytes == 0 || std::memcmp(actual.data(), expected.data(), bytes) == 0);
      }
    }
  }
}

template <typename T>
class Histogram : public GpuTest {
 protected:
  static void check(const std::vector<T>& samples, int bins, std::size_t offset) {
    const std::int64_t n = std::ssize(samples);
    std::vector<std::uint64_t> expected(bins);
    reference::histogram(expected.data(), samples.data(), n, bins);
    const DeviceBuffer<T> input(samples, offset);
    for (const auto& variant : histogram_variants<T>()) {
      SCOPED_TRACE(::testing::Message() << variant.name << ", n " << n << ", " << bins << " bins");
      const DeviceBuffer<std::uint64_t> counts(bins);
      ASSERT_CUDA(variant.launch(counts.data(), input.data(), n, bins, nullptr));
      EXPECT_TRUE(counts.download() == expected);
    }
  }

  // Some lie below the bins and some above.
  static std::vector<T> samples_around(std::int64_t n, int bins) {
    std::minstd_rand engine(1);
    std::vector<T> samples(n);
    for (T& sample : samples) sample = static_cast<T>(static_cast<int>(engine() % (bins + 6)) - 3);
    return samples;
  }
};
using HistogramTypes = ::testing::Types<std::uint8_t, std::uint16_t, std::int32_t, std::int64_t>;
TYPED_TEST_SUITE(Histogram, HistogramTypes);

TYPED_TEST(Histogram, CountsSamplesInRangeAtAwkwardSizesAndAlignments) {
  for (const int bins : {1, 255, 1000}) {
    for (const std::int64_t n : {0, 1, 29, 4095, 32769}) {
      for (const std::size_t offset : {0, 3}) {
        this->check(this->samples_around(n, bins), bins, offset);
      }
    }
  }
}

TYPED_TEST(Histogram, DropsTheExtremesOfItsType) {
  using Limits = std::numeric_limits<TypeParam>;
  this->check({Limits::max(), 7, static_cast<TypeParam>(Limits::max() / 2 + 8), Limits::min()}, 9,
              0);
}

using LargeHistogram = Histogram<std::int32_t>;

TEST_F(LargeHistogram, CanFillSharedMemory) {
  const int bins = max_shared_bytes() / 4;
  check(samples_around(1000, bins), bins, 0);
}

TEST_F(LargeHistogram, CoversMoreTilesThanItHasBlocks) {
  check(samples_around(1'000'003, 100), 100, 1);
}

TEST_F(LargeHistogram, ExplainsThatTheBinsDoNotFit) {
  const int bins = max_shared_bytes() / 4 + 1;
  const auto launch = histogram_variants<std::int32_t>()[0].launch;
  ASSERT_EQ(launch(nullptr, nullptr, 1, bins, nullptr), cudaErrorInvalidValue);
  EXPECT_NE(last_launch_refusal().find("needs " + std::to_string(4 * bins)), std::string::npos)
      << last_launch_refusal();
}

TEST(SharedMemoryKernels, RefuseImpossibleSizes) {
  const auto softmax = softmax_variants<float>()[0].launch;
  const auto transpose = transpose_variants<float>()[0].launch;
  const auto histogram = histogram_variants<std::int32_t>()[0].launch;
  constexpr std::int64_t huge = std::int64_t{1} << 40;
  EXPECT_EQ(softmax(nullptr, nullptr, -1, 1, nullptr), cudaErrorInvalidValue);
  EXPECT_EQ(softmax(nullptr, nullptr, 1, huge, nullptr), cudaErrorInvalidValue);
  EXPECT_EQ(transpose(nullptr, nullptr, huge, huge, nullptr), cudaErrorInvalidValue);
  EXPECT_EQ(transpose(nullptr, nullptr, huge, 1, nullptr), cudaErrorInvalidConfiguration);
  EXPECT_EQ(histogram(nullptr, nullptr, 1, 0, nullptr), cudaErrorInvalidValue);
}

}  // namespace
}  // namespace tunewright::test
