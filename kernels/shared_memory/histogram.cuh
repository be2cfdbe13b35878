// Counts how often each integer in [0, bins) occurs.
//
// A block counts in shared memory and adds its totals to the output once. Each group of
// WarpsPerCopy warps has its own copy of the counters: more copies contend less, but take more
// shared memory and longer to merge.
#pragma once

#include "../half/elementwise.cuh"
#include "../half/warp_reduce.cuh"
#include "auto_block.h"
#include "dynamic_shared.cuh"

namespace tunewright {
namespace detail {

// Negative samples wrap around to large ones, so one comparison tests both ends.
template <typename T>
__device__ __forceinline__ bool is_in_range(T sample, int bins) {
  if constexpr (sizeof(T) <= sizeof(unsigned)) {
    return static_cast<unsigned>(sample) < static_cast<unsigned>(bins);
  } else {
    return static_cast<unsigned long long>(sample) < static_cast<unsigned long long>(bins);
  }
}

template <typename T>
struct CountSamples {
  unsigned* counters;
  const T* samples;
  int bins;

  template <typename Read>
  __device__ __forceinline__ auto load(Read read, long long i) const {
    return read(samples + i);
  }

  template <int Width>
  __device__ __forceinline__ void use(long long, const Packet<T, Width>& packet) const {
#pragma unroll
    for (const T sample : packet.items) {
      if (is_in_range(sample, bins)) atomicAdd(counters + sample, 1U);
    }
  }
};

}  // namespace detail

// Adds to `counts`. Takes any block of whole warps, with `bins` 32-bit counters of dynamic shared
// memory for each copy.
template <typename T, int Unroll, int WarpsPerCopy, bool Streaming>
__global__ void histogram_kernel(unsigned long long* counts, const T* samples, long long n,
                                 int bins) {
  using namespace detail;
  constexpr int width = full_width<T>;
  constexpr int threads_per_copy = WarpsPerCopy * warp_threads;
  const int block = static_cast<int>(blockDim.x);
  const int thread = static_cast<int>(threadIdx.x);
  const int counter_count = (block + threads_per_copy - 1) / threads_per_copy * bins;
  auto* counters = dynamic_shared<unsigned>();
  for (int i = thread; i < counter_count; i += block) counters[i] = 0;
  __syncthreads();

  const int own_copy = thread / threads_per_copy * bins;
  for_each_packet<width, Unroll, Streaming>(block, n, head_length<width>(samples, n), true,
                                            CountSamples<T>{counters + own_copy, samples, bins});
  __syncthreads();

  for (int bin = thread; bin < bins; bin += block) {
    unsigned long long total = 0;
    for (int i = bin; i < counter_count; i += bins) total += counters[i];
    if (total != 0) atomicAdd(counts + bin, total);
  }
}

#ifndef __CUDACC_RTC__
// T is an integer type; samples outside [0, bins) are not counted. Config has unroll,
// warps_per_copy, streaming and blocks_per_sm; the occupancy API chooses the block size.
// One copy of the counters must fit in shared memory. last_launch_refusal() explains a failure.
template <typename Config, typename T>
cudaError_t histogram(std::uint64_t* counts, const T* samples, std::int64_t n, int bins,
                      cudaStream_t stream) {
  using namespace detail;
  static_assert(Config::blocks_per_sm >= 1);
  if (n < 0 || bins < 1) return refuse(cudaErrorInvalidValue, "histogram needs n >= 0, bins >= 1");
  const auto kernel =
      histogram_kernel<T, Config::unroll, Config::warps_per_copy, Config::streaming>;
  const auto shared_bytes = [bins](int block) -> std::size_t {
    return blocks_to_cover(block, Config::warps_per_copy * warp_threads) * bins * sizeof(unsigned);
  };
  int block = 0;
  if (const cudaError_t status = choose_block_size(kernel, shared_bytes, block)) return status;
  std::int64_t blocks = blocks_to_cover(n, std::int64_t{block} * full_width<T> * Config::unroll);
  if (const cudaError_t status = cap_grid(blocks, Config::blocks_per_sm)) {
    return explain(status, "count the multiprocessors");
  }
  if (const cudaError_t status = cudaMemsetAsync(counts, 0, bins * sizeof(*counts), stream)) {
    return explain(status, "clear the counts");
  }
  return launch_with_shared_memory(kernel, blocks, block, shared_bytes(block), stream,
                                   reinterpret_cast<unsigned long long*>(counts), samples, n, bins);
}
#endif

}  // namespace tunewright
