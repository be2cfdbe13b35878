// How a onesweep sort divides its input and lays out its scratch memory.
#pragma once

#include <cstddef>

namespace tunewright::sort_detail {

constexpr std::size_t kScratchAlignment = 256;

/// Look-back words count keys in 30 bits, so a longer input is swept in portions. This lower limit
/// also bounds the scratch memory that they take.
constexpr std::size_t kPortionKeys = std::size_t{1} << 28;

constexpr std::size_t ceil_div(std::size_t dividend, std::size_t divisor) {
  return (dividend + divisor - 1) / divisor;
}

constexpr std::size_t align_scratch(std::size_t bytes) {
  return ceil_div(bytes, kScratchAlignment) * kScratchAlignment;
}

struct OnesweepShape {
  std::size_t count;
  std::size_t tile_keys;
  std::size_t digits;
  std::size_t passes;
  std::size_t offset_bytes;
  std::size_t spare_key_bytes;    ///< For each key; 0 where the caller's buffers suffice.
  std::size_t spare_value_bytes;  ///< Likewise.
  std::size_t portion_limit;      ///< Keys in a portion, rounded up to whole tiles.
};

struct OnesweepPlan {
  std::size_t portions;
  std::size_t portion_keys;  ///< Whole tiles. The last portion takes what is left.
  std::size_t lookback_words;

  // Byte offsets from the aligned start of the scratch memory.
  std::size_t bins;           ///< [portion][pass][digit]
  std::size_t tile_counters;  ///< [pass][portion]
  std::size_t lookbacks[2];   ///< Launches take turns. All before the second starts as zero.
  std::size_t spare_keys;
  std::size_t spare_values;

  std::size_t scratch_bytes;  ///< With room to align any pointer.
};

/// Needs a count above zero.
constexpr OnesweepPlan plan_onesweep(const OnesweepShape& shape) {
  const std::size_t tiles = ceil_div(shape.count, shape.tile_keys);
  // Look-back words are indexed by int too, and a small tile has more of them than keys.
  const std::size_t tile_span = shape.tile_keys > shape.digits ? shape.tile_keys : shape.digits;
  // Portions are even, since each launch zeroes the look-back words of the next.
  const std::size_t portion_tiles =
      ceil_div(tiles, ceil_div(tiles, ceil_div(shape.portion_limit, tile_span)));

  OnesweepPlan plan{};
  plan.portions = ceil_div(tiles, portion_tiles);
  plan.portion_keys = portion_tiles * shape.tile_keys;
  plan.lookback_words = portion_tiles * shape.digits;

  std::size_t end = 0;
  const auto reserve = [&end](std::size_t bytes) {
    const std::size_t start = end;
    end += align_scratch(bytes);
    return start;
  };
  const std::size_t launches = plan.portions * shape.passes;
  plan.bins = reserve(launches * shape.digits * shape.offset_bytes);
  plan.tile_counters = reserve(launches * sizeof(int));
  plan.lookbacks[0] = reserve(plan.lookback_words * sizeof(int));
  plan.lookbacks[1] = reserve(launches > 1 ? plan.lookback_words * sizeof(int) : 0);
  plan.spare_keys = reserve(shape.count * shape.spare_key_bytes);
  plan.spare_values = reserve(shape.count * shape.spare_value_bytes);
  plan.scratch_bytes = end + kScratchAlignment - 1;
  return plan;
}

}  // namespace tunewright::sort_detail
