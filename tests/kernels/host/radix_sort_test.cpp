#include "kernels/host/radix_sort.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <random>
#include <vector>

#include "kernels/host/reference.h"
#include "tests/kernels/host/guarded_array.h"

namespace tunewright::host {
namespace {

template <class Key>
using Sort = int (*)(void*, std::size_t&, const Key*, Key*, std::int64_t);

template <class Key>
bool same_bits(const std::vector<Key>& a, const std::vector<Key>& b) {
  return a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(Key)) == 0;
}

// Any bits but a NaN's, which std::sort cannot order. Only the bits of `mask` vary.
template <class Key>
std::vector<Key> random_keys(std::size_t n, std::uint64_t mask = ~std::uint64_t{0}) {
  std::mt19937_64 random(n);
  std::vector<Key> keys(n);
  for (Key& key : keys) {
    do {
      const std::uint64_t bits = random() & mask;
      std::memcpy(&key, &bits, sizeof key);
    } while (std::isnan(key));
  }
  return keys;
}

// Sorts with every array `offset` elements off alignment, and dirty scratch of the exact size.
template <class Key>
testing::AssertionResult gives(Sort<Key> sort, const std::vector<Key>& keys,
                               const std::vector<Key>& expected, std::size_t offset) {
  const auto n = static_cast<std::int64_t>(keys.size());
  std::size_t bytes = 0;
  const char* fault = nullptr;
  if (sort(nullptr, bytes, nullptr, nullptr, n) != 0) fault = "the size query failed";

  GuardedArray<Key> in(keys, offset);
  GuardedArray<Key> out(std::vector<Key>(keys.size(), 42), offset);
  GuardedArray<char> scratch(std::vector<char>(bytes, 42), offset);
  const int status = sort(scratch.data(), bytes, in.data(), out.data(), n);
  if (!same_bits(out.values(), expected)) fault = "wrong output";
  if (!same_bits(in.values(), keys) || !in.guards_intact()) fault = "the input changed";
  if (!out.guards_intact()) fault = "a write outside the output";
  if (!scratch.guards_intact()) fault = "a write outside the scratch";
  if (status != 0) fault = "the sort refused";
  if (fault == nullptr) return testing::AssertionSuccess();
  return testing::AssertionFailure() << fault << " with n " << n << ", offset " << offset;
}

template <class Key>
void expect_sorted_by_each(const std::vector<Sort<Key>>& sorts, const std::vector<Key>& keys,
                           std::size_t offset = 0) {
  std::vector<Key> expected(keys.size());
  reference_sort(keys.data(), expected.data(), static_cast<std::int64_t>(keys.size()));
  for (std::size_t i = 0; i < sorts.size(); ++i) {
    EXPECT_TRUE(gives(sorts[i], keys, expected, offset)) << "configuration " << i;
  }
}

template <class Key>
class RadixSortOf : public testing::Test {
 protected:
  const std::vector<Sort<Key>> sorts = {radix_sort<Key>, radix_sort<Key, 8, 256, true, 1024>};
};
using Keys = testing::Types<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                            std::uint32_t, std::int64_t, std::uint64_t, float, double>;
TYPED_TEST_SUITE(RadixSortOf, Keys);

TYPED_TEST(RadixSortOf, MatchesStdSortAtAwkwardSizesAndAlignments) {
  for (const std::size_t n : {0, 1, 2, 3, 5, 63, 64, 65, 257, 2049, 100'003}) {
    expect_sorted_by_each(this->sorts, random_keys<TypeParam>(n), n % 7);
  }
}

TYPED_TEST(RadixSortOf, OrdersTheExtremesOfItsType) {
  using Limits = std::numeric_limits<TypeParam>;
  expect_sorted_by_each<TypeParam>(
      this->sorts, {Limits::max(), 1, Limits::lowest(), 0, static_cast<TypeParam>(-1),
                    Limits::min(), Limits::max(), Limits::lowest()});
}

template <class Key>
class RadixSortOfFloats : public RadixSortOf<Key> {};
using Floats = testing::Types<float, double>;
TYPED_TEST_SUITE(RadixSortOfFloats, Floats);

TYPED_TEST(RadixSortOfFloats, PutsZerosInfinitiesAndNansInTotalOrder) {
  using Limits = std::numeric_limits<TypeParam>;
  std::vector<TypeParam> expected;
  for (const TypeParam value : {TypeParam{0}, Limits::denorm_min(), Limits::min(), Limits::max(),
                                Limits::infinity(), Limits::quiet_NaN()}) {
    expected.insert(expected.begin(), -value);
    expected.push_back(value);
  }
  const std::vector<TypeParam> keys(expected.rbegin(), expected.rend());
  for (const auto sort : this->sorts) EXPECT_TRUE(gives(sort, keys, expected, 0));
}

// Every value in configs/host_sort.yaml, every way of writing, and the widest digit.
template <class Key>
class RadixSortSpace : public testing::Test {
 protected:
  const std::vector<Sort<Key>> sorts = {
      radix_sort<Key, 8, 0, false, 1024, true>, radix_sort<Key, 8, 512, false, 0, true>,
      radix_sort<Key, 8, 256, true, 1024>,      radix_sort<Key, 11, 64, true>,
      radix_sort<Key, 11, 128, false, 1024>,    radix_sort<Key, 16>};
};
using TunedKeys = testing::Types<std::uint32_t, std::uint64_t>;
TYPED_TEST_SUITE(RadixSortSpace, TunedKeys);

TYPED_TEST(RadixSortSpace, SortsEnoughKeysToFillEveryBuffer) {
  expect_sorted_by_each(this->sorts, random_keys<TypeParam>(150'001), 3);
}

TYPED_TEST(RadixSortSpace, EndsInTheOutputWhicheverDigitsAreConstant) {
  for (const std::uint64_t mask :
       {0x0ULL, 0x1ULL, 0xff00ULL, 0xff0000ffULL, 0xffffffULL, 0x8000000080000001ULL}) {
    SCOPED_TRACE(mask);
    expect_sorted_by_each(this->sorts, random_keys<TypeParam>(5000, mask), 1);
  }
}

TYPED_TEST(RadixSortSpace, SortsKeysThatAreAllEqualButOne) {
  for (const std::size_t odd_one : {0, 500, 999}) {
    std::vector<TypeParam> keys(1000, 7);
    keys[odd_one] = 0x01000000;
    expect_sorted_by_each(this->sorts, keys);
  }
}

// Few buckets, so that blocks fill that are shared between buckets or begin before the output.
TEST(RadixSort, StaysInsideTheOutputAtEveryOffsetInABlock) {
  using Key = std::uint32_t;
  for (std::size_t offset = 0; offset <= 64; ++offset) {
    for (const std::size_t n : {1, 15, 64, 700}) {
      expect_sorted_by_each<Key>({radix_sort<Key, 8, 256, true, 1024>, radix_sort<Key, 11, 64>},
                                 random_keys<Key>(n, 0x03000007), offset);
    }
  }
}

TEST(RadixSort, SortsOneBitAtATime) {
  using Key = std::int8_t;
  expect_sorted_by_each<Key>({radix_sort<Key, 1, 64>}, random_keys<Key>(1000), 5);
}

TEST(RadixSort, RefusesScratchThatIsTooSmall) {
  const std::vector<int> in = {2, 1};
  std::vector<int> out = {0, 0};
  std::size_t bytes = 0;
  ASSERT_EQ(radix_sort(nullptr, bytes, in.data(), out.data(), 2), 0);
  std::vector<char> scratch(--bytes);
  EXPECT_NE(radix_sort(scratch.data(), bytes, in.data(), out.data(), 2), 0);
  EXPECT_EQ(out, (std::vector{0, 0}));
}

TEST(RadixSort, RefusesImpossibleSizes) {
  std::size_t bytes = 0;
  EXPECT_NE(radix_sort<int>(nullptr, bytes, nullptr, nullptr, -1), 0);
  EXPECT_NE(radix_sort<int>(nullptr, bytes, nullptr, nullptr, INT64_MAX), 0);
}

// Otherwise the caller would pass a null pointer again, and make a second query.
TEST(RadixSort, AsksForScratchEvenWithNoKeys) {
  std::size_t bytes = 0;
  ASSERT_EQ(radix_sort<int>(nullptr, bytes, nullptr, nullptr, 0), 0);
  EXPECT_GT(bytes, 0U);
}

}  // namespace
}  // namespace tunewright::host
