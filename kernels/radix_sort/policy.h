// The compile-time choices of a radix sort.
#pragma once

namespace tunewright {

/// How a block finds each key's place among the keys of its tile.
enum class SortRank {
  match,            ///< Ranks by warp votes, and only then publishes the tile's digit counts.
  early_any,        ///< Publishes the counts first, then ranks by warp votes.
  early_atomic_or,  ///< Publishes the counts first, then ranks by atomics in shared memory.
};

/// The block-wide prefix sum over digit counts, as in cub::BlockScanAlgorithm.
enum class SortScan { raking, raking_memoize, warp_scans };

/// How keys are written out. Only 4-byte keys can be `aligned`; others are always `direct`.
enum class SortStore { direct, aligned };

namespace sort_detail {

constexpr int kWarpThreads = 32;

constexpr bool is_block_size(int threads) {
  return threads >= kWarpThreads && threads <= 1024 && threads % kWarpThreads == 0;
}

/// Each thread looks back for a run of digits, voting with its whole warp at every step. A warp in
/// which only some lanes have a digit would wait for the others forever.
constexpr bool digits_fill_whole_warps(int threads, int bits) {
  const int digits = 1 << bits;
  const int digits_per_thread = (digits + threads - 1) / threads;
  return digits % (digits_per_thread * kWarpThreads) == 0;
}

}  // namespace sort_detail

/// The kernel that counts the digits of every pass before the first one.
template <int Threads = 128, int Items = 16, int Parts = 1>
struct SortHistogram {
  static_assert(sort_detail::is_block_size(Threads),
                "histogram threads must be a multiple of 32, from 32 to 1024");
  static_assert(Items >= 1, "each histogram thread needs at least one item");
  static_assert(Parts >= 1 && Parts <= sort_detail::kWarpThreads,
                "histogram parts must be from 1 to 32: the lanes of a warp share them out");

  static constexpr int threads = Threads;
  static constexpr int items = Items;  ///< Keys that a thread loads at a time.
  static constexpr int parts = Parts;  ///< Copies of each counter, to spread out atomics.
};

/// A onesweep sort. Unlike CUB's nominal values, these are not rescaled by the size of the key.
template <int Threads, int Items, int Bits = 8, SortRank Rank = SortRank::early_any,
          SortScan Scan = SortScan::raking_memoize, int Parts = 1,
          SortStore Store = SortStore::direct, class Histogram = SortHistogram<>, int Blocks = 0>
struct SortPolicy {
  static_assert(sort_detail::is_block_size(Threads),
                "threads must be a multiple of 32, from 32 to 1024");
  static_assert(Items >= 1, "each thread needs at least one item");
  static_assert(Bits >= 5 && Bits <= 11,
                "bits must be from 5 to 11: fewer digits do not fill a warp, and the counters of "
                "more do not fit in shared memory");
  static_assert(sort_detail::digits_fill_whole_warps(Threads, Bits),
                "ceil(2^bits / threads) must be a power of two, or the look-back can deadlock");
  static_assert(Parts >= 1 && Parts <= sort_detail::kWarpThreads,
                "parts must be from 1 to 32: the lanes of a warp share them out");
  static_assert(Blocks >= 0 && Blocks <= 16 && Blocks * Threads <= 2048,
                "blocks must be from 0 to 16, and no multiprocessor holds over 2048 threads");

  static constexpr int threads = Threads;
  static constexpr int items = Items;  ///< Keys for each thread; a tile is threads * items keys.
  static constexpr int bits = Bits;    ///< Key bits sorted by one pass.
  static constexpr SortRank rank = Rank;
  static constexpr SortScan scan = Scan;
  static constexpr int parts = Parts;  ///< Copies of each warp's counters. `match` ignores it.
  static constexpr SortStore store = Store;
  using HistogramPolicy = Histogram;
  /// Blocks that must fit on a multiprocessor, which caps registers. 0 leaves it to the compiler.
  static constexpr int blocks = Blocks;
};

/// Calls cub::DeviceRadixSort as it is.
struct StockSortPolicy {};

}  // namespace tunewright
