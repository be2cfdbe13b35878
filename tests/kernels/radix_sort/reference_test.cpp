// The reference sort, against known answers and std::stable_sort.
#include "kernels/radix_sort/reference.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <limits>
#include <numeric>
#include <random>
#include <thread>
#include <vector>

namespace tunewright {
namespace {

template <class Key>
std::vector<Key> sorted(const std::vector<Key>& keys) {
  std::vector<Key> result(keys.size());
  reference::sort_keys(keys.data(), result.data(), keys.size(), 0, sizeof(Key) * 8);
  return result;
}

TEST(SortReference, OrdersIntegersByValue) {
  EXPECT_EQ(sorted<std::int8_t>({1, -128, 127, -1, 0}),
            (std::vector<std::int8_t>{-128, -1, 0, 1, 127}));
  EXPECT_EQ(sorted<std::uint64_t>({~0ULL, 0, 1}), (std::vector<std::uint64_t>{0, 1, ~0ULL}));
}

TEST(SortReference, PutsNansAtTheEndsAndKeepsZerosInTheirOrder) {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const auto keys = sorted<float>({nan, 0.0F, infinity, -0.0F, -2, -nan, -1});
  EXPECT_TRUE(std::isnan(keys.front()) && std::signbit(keys.front()));
  EXPECT_TRUE(std::isnan(keys.back()) && !std::signbit(keys.back()));
  EXPECT_EQ(std::vector(keys.begin() + 1, keys.end() - 1),
            (std::vector<float>{-2, -1, 0, 0, infinity}));
  EXPECT_TRUE(!std::signbit(keys[3]) && std::signbit(keys[4]));
}

TEST(SortReference, OrdersPairsStablyByTheBitRange) {
  const std::vector<std::uint16_t> keys = {0x011, 0xF20, 0x01F, 0x021};
  const std::vector<int> values = {0, 1, 2, 3};
  std::vector<std::uint16_t> keys_out(4);
  std::vector<int> values_out(4);
  reference::sort_pairs(keys.data(), keys_out.data(), values.data(), values_out.data(), 4, 4, 8,
                        /*descending=*/true);
  EXPECT_EQ(keys_out, (std::vector<std::uint16_t>{0xF20, 0x021, 0x011, 0x01F}));
  EXPECT_EQ(values_out, (std::vector<int>{1, 3, 0, 2}));
}

// Every third key is one of a few, so that an unstable sort shows. For floats they hold both zeros.
template <class Key>
std::vector<Key> keys_with_repeats(std::size_t count) {
  const Key repeated[] = {Key{0}, static_cast<Key>(-Key{0}), Key{1}, static_cast<Key>(-1)};
  std::mt19937_64 random(count);
  std::vector<Key> keys(count);
  for (Key& key : keys) {
    const std::uint64_t bits = random();
    std::memcpy(&key, &bits, sizeof(Key));
    if constexpr (std::is_floating_point_v<Key>) {
      if (std::isnan(key)) key = std::numeric_limits<Key>::infinity();
    }
    if (random() % 3 == 0) key = repeated[random() % std::size(repeated)];
  }
  return keys;
}

std::vector<int> positions(std::size_t count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

// Checks keys and pairs, on `threads` threads, against std::stable_sort by `less`.
template <class Key, class Less>
void expect_stable_sort(const std::vector<Key>& keys, std::size_t threads, int begin_bit,
                        int end_bit, bool descending, Less less) {
  const std::size_t count = keys.size();
  SCOPED_TRACE(::testing::Message()
               << count << " keys, " << threads << " threads, bits [" << begin_bit << ", "
               << end_bit << "), descending " << descending);
  const std::vector<int> values = positions(count);
  std::vector<int> order = values;
  std::stable_sort(order.begin(), order.end(), [&](int left, int right) {
    return descending ? less(keys[right], keys[left]) : less(keys[left], keys[right]);
  });

  for (const bool with_values : {false, true}) {
    std::vector<Key> keys_out(count);
    std::vector<int> values_out(count);
    reference::sort_on_threads(threads, keys.data(), keys_out.data(),
                               with_values ? values.data() : nullptr, values_out.data(), count,
                               begin_bit, end_bit, descending);
    EXPECT_TRUE(std::ranges::equal(order, keys_out, [&](int from, Key key) {
      return std::bit_cast<reference::KeyBits<Key>>(keys[from]) ==
             std::bit_cast<reference::KeyBits<Key>>(key);
    }));
    EXPECT_TRUE(!with_values || values_out == order);
  }
}

template <class Key>
class SortReferenceOf : public ::testing::Test {};
using ReferenceKeys =
    ::testing::Types<std::int8_t, std::uint16_t, std::int32_t, std::uint64_t, float, double>;
TYPED_TEST_SUITE(SortReferenceOf, ReferenceKeys);

TYPED_TEST(SortReferenceOf, MatchesStableSortOnAnyNumberOfThreads) {
  for (const std::size_t count : {0, 1, 5, 3001}) {
    const auto keys = keys_with_repeats<TypeParam>(count);
    for (const std::size_t threads : {1, 2, 7}) {
      for (const bool descending : {false, true}) {
        expect_stable_sort(keys, threads, 0, 8 * sizeof(TypeParam), descending, std::less{});
      }
    }
  }
}

TEST(SortReference, MatchesStableSortOnBitRanges) {
  const auto keys = keys_with_repeats<std::uint64_t>(3001);
  const int ranges[][2] = {{0, 0}, {64, 64}, {0, 1}, {63, 64}, {3, 12}, {5, 24}, {8, 40}, {1, 64}};
  for (const auto& [begin_bit, end_bit] : ranges) {
    std::uint64_t mask = 0;
    for (int bit = begin_bit; bit < end_bit; ++bit) mask |= std::uint64_t{1} << bit;
    const auto less = [mask](auto left, auto right) { return (left & mask) < (right & mask); };
    for (const bool descending : {false, true}) {
      expect_stable_sort(keys, 3, begin_bit, end_bit, descending, less);
    }
  }
}

TEST(SortReference, UsesEveryCoreForTheLargestWorkloadAndOneForASmallOne) {
  EXPECT_EQ(reference::threads_for(std::size_t{1} << 28), std::thread::hardware_concurrency());
  EXPECT_EQ(reference::threads_for(std::size_t{1} << 16), 1U);
}

}  // namespace
}  // namespace tunewright
