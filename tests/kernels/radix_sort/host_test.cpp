// The parts of the radix sort that need no CUDA.
#include <gtest/gtest.h>

#include <cmath>
#include <cstdint>
#include <limits>
#include <string_view>
#include <type_traits>
#include <vector>

#include "kernels/radix_sort/onesweep_plan.h"
#include "kernels/radix_sort/reference.h"
#include "kernels/radix_sort/tuned_policy.h"

namespace tunewright {
namespace {

struct Winner {
  static constexpr int threads = 256;
  static constexpr int items = 18;
  static constexpr int blocks = 3;
  static constexpr int bits = 10;
  static constexpr std::string_view rank = "early_atomic_or";
  static constexpr std::string_view scan = "warp_scans";
  static constexpr int parts = 2;
  static constexpr std::string_view store = "aligned";
  static constexpr int histogram_threads = 512;
  static constexpr int histogram_items = 8;
  static constexpr int histogram_parts = 4;
};

struct OtherWinner : Winner {
  static constexpr std::string_view rank = "early_any";
  static constexpr std::string_view scan = "raking";
  static constexpr std::string_view store = "direct";
};

TEST(TunedSortPolicy, IsTheTypeThatTheSpecSpells) {
  EXPECT_TRUE(
      (std::is_same_v<TunedSortPolicy<Winner>,
                      SortPolicy<256, 18, 10, SortRank::early_atomic_or, SortScan::warp_scans, 2,
                                 SortStore::aligned, SortHistogram<512, 8, 4>, 3>>));
  EXPECT_TRUE((std::is_same_v<TunedSortPolicy<OtherWinner>,
                              SortPolicy<256, 18, 10, SortRank::early_any, SortScan::raking, 2,
                                         SortStore::direct, SortHistogram<512, 8, 4>, 3>>));
}

TEST(TunedSortPolicy, IsStockCubWhereTheBaselineWon) {
  EXPECT_TRUE((std::is_same_v<TunedSortPolicy<tunings::Baseline>, StockSortPolicy>));
}

sort_detail::OnesweepPlan plan_for(std::size_t count, std::size_t tile_keys, std::size_t digits) {
  return sort_detail::plan_onesweep(
      {count, tile_keys, digits, 8, 8, 0, 0, sort_detail::kPortionKeys});
}

TEST(OnesweepPlan, SweepsTheLargestTunedSizeInOnePortion) {
  EXPECT_EQ(plan_for(std::size_t{1} << 28, 5760, 256).portions, 1U);
}

TEST(OnesweepPlan, CoversHugeInputsWithPortionsThatIntCanIndex) {
  for (const std::size_t count : {(1ULL << 28) + 9999, (1ULL << 32) - 1, (1ULL << 36) + 1}) {
    for (const std::size_t tile_keys : {32, 5760, 16384}) {
      const auto plan = plan_for(count, tile_keys, 2048);
      EXPECT_GE(plan.portions * plan.portion_keys, count);
      EXPECT_LT((plan.portions - 1) * plan.portion_keys, count);
      EXPECT_EQ(plan.portion_keys % tile_keys, 0U);
      EXPECT_LT(plan.portion_keys, 1U << 30);
      EXPECT_LT(plan.lookback_words, 1U << 30);
    }
  }
}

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

}  // namespace
}  // namespace tunewright
