// The radix sort's policies and plans, which need no CUDA.
#include <gtest/gtest.h>

#include <cstdint>
#include <string_view>
#include <type_traits>

#include "kernels/radix_sort/onesweep_plan.h"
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

}  // namespace
}  // namespace tunewright
