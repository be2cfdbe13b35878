// Each kind of key and each feature once. type_matrix_test.cu crosses them.
#include <cstdint>
#include <vector>

#include "download.cuh"
#include "kernels/half/portability.h"
#include "kernels/radix_sort/device_vector.cuh"
#include "sort_check.cuh"

namespace tunewright::test {
namespace {

using std::uint32_t;
using std::uint64_t;
using RadixSort = GpuTest;

constexpr Form kForms[] = {Form::pointers, Form::double_buffer};

// Most tests share these two: a further key type, value type or order costs seconds to compile.
template <class Policy = SmallPolicy, class Count = uint32_t>
auto u32_pairs() {
  return make_sort<Policy, uint32_t, uint32_t, Order::ascending, Count>();
}

template <class Policy = SmallPolicy>
auto i64_keys() {
  return make_sort<Policy, std::int64_t>();
}

TEST_F(RadixSort, SortsPairsAtAwkwardSizes) { expect_sorts_awkward_sizes(u32_pairs(), kSmallTile); }

TEST_F(RadixSort, SortsSignedWideKeysAtAwkwardSizes) {
  expect_sorts_awkward_sizes(i64_keys(), kSmallTile);
}

TEST_F(RadixSort, SortsByteKeysDescendingInOnePass) {
  expect_sorts_awkward_sizes(make_sort<SmallPolicy, std::uint8_t, NoValue, Order::descending>(),
                             kSmallTile);
}

TEST_F(RadixSort, SortsWith64BitOffsets) {
  expect_sorts_awkward_sizes(u32_pairs<SmallPolicy, std::int64_t>(), kSmallTile);
}

TEST_F(RadixSort, OrdersF32SpecialsDescendingAndKeepsZerosInPlace) {
  expect_sorts_float_specials(make_sort<SmallPolicy, float, uint64_t, Order::descending>(),
                              kInfinityF32);
}

#if TUNEWRIGHT_HAS_F16
TEST_F(RadixSort, OrdersF16Specials) {
  expect_sorts_float_specials(make_sort<SmallPolicy, __half>(), kInfinityF16);
}
#endif

TEST_F(RadixSort, KeepsEqualKeysInTheirOrder) {
  expect_sorts(u32_pairs(), random_keys<uint32_t>(kSeveralTiles, 5));
  // Tiles that hold a single digit take a short cut.
  expect_sorts(u32_pairs(), std::vector<uint32_t>(kSeveralTiles, 0x00FF'1234));
}

TEST_F(RadixSort, OrdersByTheBitRangeAlone) {
  const int ranges[][2] = {{0, 1}, {31, 32}, {3, 12}, {5, 24}, {9, 9}};
  for (const auto& [begin_bit, end_bit] : ranges) {
    for (const Form form : kForms) {
      expect_sorts(u32_pairs(), random_keys<uint32_t>(99), form, begin_bit, end_bit);
      expect_sorts(u32_pairs(), random_keys<uint32_t>(kSeveralTiles), form, begin_bit, end_bit);
    }
  }
}

TEST_F(RadixSort, SortsWithEveryAlgorithm) {
  using Match = SortPolicy<96, 2, 6, SortRank::match, SortScan::raking>;
  using AtomicOr = SortPolicy<192, 5, 8, SortRank::early_atomic_or, SortScan::warp_scans, 2,
                              SortStore::aligned, SortHistogram<256, 3, 4>, 6>;
  for (const auto& sort : {u32_pairs<Match>(), u32_pairs<AtomicOr>()}) {
    expect_sorts(sort, random_keys<uint32_t>(kSeveralTiles));
    expect_sorts(sort, random_keys<uint32_t>(kSeveralTiles, 4), Form::double_buffer);
  }
}

TEST_F(RadixSort, OptsInToSharedMemoryPast48KiB) {
  using Wide = SortPolicy<128, 4, 10, SortRank::early_any, SortScan::raking_memoize, 3>;
  static_assert(sort_detail::kOnesweepSharedBytes<Wide, std::int64_t, NoValue, uint32_t> > 49152);
  for (const Form form : kForms) {
    expect_sorts(i64_keys<Wide>(), random_keys<std::int64_t>(kSeveralTiles), form);
  }
}

TEST_F(RadixSort, SweepsALongInputInPortions) {
  const Sort<uint32_t, uint32_t> in_small_portions{
      [](Form, void* scratch, std::size_t& bytes, cub::DoubleBuffer<uint32_t>& keys,
         cub::DoubleBuffer<uint32_t>& values, std::size_t count, int begin_bit, int end_bit,
         cudaStream_t stream) {
        return sort_detail::onesweep_sort(
            {scratch, bytes, keys, values, true, static_cast<uint32_t>(count), begin_bit, end_bit,
             stream},
            sort_detail::onesweep_kernels<SmallPolicy, false, uint32_t, uint32_t, uint32_t>(),
            4 * kSmallTile);
      },
      Order::ascending};
  for (const std::size_t count : {8 * kSmallTile, 8 * kSmallTile + 1, kSeveralTiles}) {
    expect_sorts(in_small_portions, random_keys<uint32_t>(count), Form::double_buffer);
  }
}

TEST_F(RadixSort, SortsDeviceVectorsInPlace) {
  const auto keys = random_keys<uint32_t>(kSeveralTiles);
  const auto values = positions<uint32_t>(kSeveralTiles);
  // After an odd number of passes the result must be copied back.
  for (const int end_bit : {24, 32}) {
    thrust::device_vector<uint32_t> device_keys(keys.begin(), keys.end());
    thrust::device_vector<uint32_t> device_values(values.begin(), values.end());
    ASSERT_CUDA(sort_pairs<SmallPolicy>(device_keys, device_values, 0, end_bit));

    auto sorted_keys = keys;
    auto sorted_values = values;
    reference::sort_pairs(keys.data(), sorted_keys.data(), values.data(), sorted_values.data(),
                          keys.size(), 0, end_bit);
    EXPECT_TRUE(same_bits(download(device_keys), sorted_keys));
    EXPECT_TRUE(same_bits(download(device_values), sorted_values));
  }
}

TEST_F(RadixSort, TakesEmptyDeviceVectorsButNotUnequalOnes) {
  const uint32_t one[] = {1};
  thrust::device_vector<uint32_t> empty;
  thrust::device_vector<uint32_t> also_empty;
  thrust::device_vector<uint32_t> single(one, one + 1);
  EXPECT_CUDA(sort_pairs<SmallPolicy>(empty, also_empty));
  EXPECT_EQ(sort_pairs<SmallPolicy>(single, empty), cudaErrorInvalidValue);
}

TEST(RadixSortArguments, RefusesABadCountOrBitRange) {
  cub::DoubleBuffer<std::int64_t> keys;
  std::size_t bytes = 0;
  EXPECT_EQ(sort_keys<SmallPolicy>(nullptr, bytes, keys, -1), cudaErrorInvalidValue);
  EXPECT_EQ(sort_keys<SmallPolicy>(nullptr, bytes, keys, 9, -1, 8), cudaErrorInvalidValue);
  EXPECT_EQ(sort_keys<SmallPolicy>(nullptr, bytes, keys, 9, 8, 7), cudaErrorInvalidValue);
  EXPECT_EQ(sort_keys<SmallPolicy>(nullptr, bytes, keys, 9, 0, 65), cudaErrorInvalidValue);
}

TEST(RadixSortArguments, RefusesTooLittleScratch) {
  cub::DoubleBuffer<std::int64_t> keys;
  std::size_t bytes = 0;
  ASSERT_CUDA(sort_keys<SmallPolicy>(nullptr, bytes, keys, 100'000));
  --bytes;
  char scratch = 0;
  EXPECT_EQ(sort_keys<SmallPolicy>(&scratch, bytes, keys, 100'000), cudaErrorInvalidValue);
}

}  // namespace
}  // namespace tunewright::test
