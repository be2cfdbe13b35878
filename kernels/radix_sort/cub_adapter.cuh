// CUB's block-level sorting code, as kernels that take our policies. Each kernel depends only on
// the choices that shape it, so that many policies in one file share it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "cub_internals.cuh"
#include "policy.h"

namespace tunewright::sort_detail {

constexpr cub::RadixRankAlgorithm to_cub(SortRank rank) {
  if (rank == SortRank::match) return cub::RADIX_RANK_MATCH;
  return rank == SortRank::early_any ? cub::RADIX_RANK_MATCH_EARLY_COUNTS_ANY
                                     : cub::RADIX_RANK_MATCH_EARLY_COUNTS_ATOMIC_OR;
}

constexpr cub::BlockScanAlgorithm to_cub(SortScan scan) {
  if (scan == SortScan::warp_scans) return cub::BLOCK_SCAN_WARP_SCANS;
  return scan == SortScan::raking ? cub::BLOCK_SCAN_RAKING : cub::BLOCK_SCAN_RAKING_MEMOIZE;
}

constexpr cub::RadixSortStoreAlgorithm to_cub(SortStore store) {
  return store == SortStore::direct ? cub::RADIX_SORT_STORE_DIRECT : cub::RADIX_SORT_STORE_ALIGNED;
}

// CUB's own policy templates would rescale threads, items and parts by the size of the key.
template <class Policy>
struct CubOnesweepPolicy {
  static constexpr int BLOCK_THREADS = Policy::threads;
  static constexpr int ITEMS_PER_THREAD = Policy::items;
  static constexpr int RADIX_BITS = Policy::bits;
  static constexpr int RANK_NUM_PARTS = Policy::parts;
  static constexpr cub::RadixRankAlgorithm RANK_ALGORITHM = to_cub(Policy::rank);
  static constexpr cub::BlockScanAlgorithm SCAN_ALGORITHM = to_cub(Policy::scan);
  static constexpr cub::RadixSortStoreAlgorithm STORE_ALGORITHM = to_cub(Policy::store);
};

template <class Histogram, int Bits>
struct CubHistogramPolicy {
  static constexpr int BLOCK_THREADS = Histogram::threads;
  static constexpr int ITEMS_PER_THREAD = Histogram::items;
  static constexpr int NUM_PARTS = Histogram::parts;
  static constexpr int RADIX_BITS = Bits;
};

template <class Policy, bool Descending, class Key, class Value, class Offset>
using CubOnesweep = cub_agents::AgentRadixSortOnesweep<CubOnesweepPolicy<Policy>, Descending, Key,
                                                       Value, Offset, int>;

/// The dynamic shared memory of onesweep_kernel.
template <class Policy, class Key, class Value, class Offset>
constexpr std::size_t kOnesweepSharedBytes =
    sizeof(typename CubOnesweep<Policy, false, Key, Value, Offset>::TempStorage);

/// Adds the digit counts of every pass to bins[pass][digit].
template <class Histogram, int Bits, bool Descending, class Key, class Offset>
__global__ void __launch_bounds__(Histogram::threads)
    digit_histogram_kernel(Offset* bins, const Key* keys, Offset count, int begin_bit,
                           int end_bit) {
  using Counter = cub_agents::AgentRadixSortHistogram<CubHistogramPolicy<Histogram, Bits>,
                                                      Descending, Key, Offset>;
  static_assert(sizeof(typename Counter::TempStorage) <= std::size_t{48} * 1024,
                "the histogram needs over 48 KiB of shared memory: lower its parts or the bits");
  __shared__ typename Counter::TempStorage storage;
  Counter(storage, bins, keys, count, begin_bit, end_bit).Process();
}

/// One launch of onesweep_kernel: one pass over one portion of the input.
template <class Key, class Value, class Offset>
struct Sweep {
  const Key* keys_in;
  Key* keys_out;
  const Value* values_in;
  Value* values_out;
  const Offset* bins;  ///< Where this portion's keys with each digit start in the output.
  Offset* next_bins;   ///< Receives the same for the next portion; null for the last.
  int* tile_counter;   ///< Zero at launch.
  int* lookback;       ///< A word for each tile and digit, zero at launch.
  int* next_lookback;  ///< The next launch's, which this one zeroes in place of a memset.
  int next_lookback_words;
  int count;
  int begin_bit;
  int bits;
};

// ptxas warns of launch bounds that its target cannot hold.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 750
constexpr int kResidentThreads = 1024;
#elif defined(__CUDA_ARCH__) && \
    (__CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000)
constexpr int kResidentThreads = 2048;
#else
constexpr int kResidentThreads = 1536;
#endif

template <class Policy>
constexpr int kResidentBlocks = std::min(Policy::blocks, kResidentThreads / Policy::threads);

/// Sorts a tile for each block by one digit.
template <class Policy, bool Descending, class Key, class Value, class Offset>
__global__ void __launch_bounds__(Policy::threads, kResidentBlocks<Policy>)
    onesweep_kernel(const Sweep<Key, Value, Offset> sweep) {
  using Sorter = CubOnesweep<Policy, Descending, Key, Value, Offset>;
  extern __shared__ __align__(32) unsigned char onesweep_storage[];
  static_assert(alignof(typename Sorter::TempStorage) <= 32, "the value type is over-aligned");

  // This comes first because Process() may end the thread.
  const auto words = static_cast<unsigned>(sweep.next_lookback_words);
#pragma unroll 1
  for (unsigned word = blockIdx.x * Policy::threads + threadIdx.x; word < words;
       word += gridDim.x * Policy::threads) {
    sweep.next_lookback[word] = 0;
  }

  Sorter(*reinterpret_cast<typename Sorter::TempStorage*>(onesweep_storage), sweep.lookback,
         sweep.tile_counter, sweep.next_bins, sweep.bins, sweep.keys_out, sweep.keys_in,
         sweep.values_out, sweep.values_in, sweep.count, sweep.begin_bit, sweep.bits)
      .Process();
}

/// Stock CUB's kernel for inputs that one block can hold.
template <class Key, class Value>
struct SingleTile {
  using Policy = CubSingleTilePolicy<Key, Value>;
  static constexpr int capacity = Policy::threads * Policy::items;

  template <bool Descending>
  static cudaError_t sort(const Key* keys_in, Key* keys_out, const Value* values_in,
                          Value* values_out, std::uint32_t count, int begin_bit, int end_bit,
                          cudaStream_t stream) {
    cub_kernels::DeviceRadixSortSingleTileKernel<Policy, kCubOrder<Descending>, Key, Value,
                                                 std::uint32_t><<<1, Policy::threads, 0, stream>>>(
        keys_in, keys_out, values_in, values_out, count, begin_bit, end_bit);
    return cudaGetLastError();
  }
};

}  // namespace tunewright::sort_detail
