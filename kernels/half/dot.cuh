// The dot product of 16-bit vectors, multiplied and accumulated in float.
#pragma once

#include "elementwise.cuh"
#include "grid.h"
#include "packed_math.cuh"
#include "warp_reduce.cuh"

namespace tunewright {
namespace detail {

// Summing a packet apart keeps the running sum's chain of roundings short.
template <typename T, int Width>
__device__ __forceinline__ float packet_dot(const Operands<Packet<T, Width>>& factors) {
  const auto x = widen(factors.first);
  const auto y = widen(factors.second);
  float sum = x.items[0] * y.items[0];
#pragma unroll
  for (int i = 1; i < Width; ++i) sum = fmaf(x.items[i], y.items[i], sum);
  return sum;
}

template <typename T>
struct Dot {
  const T* x;
  const T* y;
  float sum;

  template <typename Read>
  __device__ __forceinline__ auto load(Read read, long long i) const {
    return operands(read(x + i), read(y + i));
  }

  template <int Width>
  __device__ __forceinline__ void use(long long, const Operands<Packet<T, Width>>& factors) {
    sum += packet_dot(factors);
  }
};

}  // namespace detail

// Adds the product to *result.
template <typename T, int Block, int Width, int Unroll, bool Streaming>
__global__ void __launch_bounds__(Block)
    dot_kernel(float* result, const T* x, const T* y, long long n) {
  using namespace detail;
  Dot<T> dot{x, y, 0};
  const int head = head_length<Width>(x, n);
  for_each_packet<Width, Unroll, Streaming>(Block, n, head, is_packet_aligned<Width>(y + head),
                                            dot);

  constexpr int warps = Block / warp_threads;
  __shared__ float warp_sums[warps];
  float sum = sum_over_lanes(dot.sum);
  if (threadIdx.x % warp_threads == 0) warp_sums[threadIdx.x / warp_threads] = sum;
  __syncthreads();
  if (threadIdx.x < warp_threads) {
    sum = sum_over_lanes(threadIdx.x < warps ? warp_sums[threadIdx.x] : 0.0F);
    if (threadIdx.x == 0) atomicAdd(result, sum);
  }
}

#ifndef __CUDACC_RTC__
// Writes the product to *result, in device memory. Blocks add their sums in no fixed order, so the
// last bits may vary between runs. Config has block, width, unroll, streaming and blocks_per_sm.
template <typename Config, typename T>
cudaError_t dot(float* result, const T* x, const T* y, std::int64_t n, cudaStream_t stream) {
  static_assert(Config::blocks_per_sm >= 1);
  if (n < 0) return cudaErrorInvalidValue;
  std::int64_t blocks = detail::count_tiles<Config>(n);
  cudaError_t status = detail::cap_grid(blocks, Config::blocks_per_sm);
  if (status == cudaSuccess) status = cudaMemsetAsync(result, 0, sizeof(float), stream);
  if (status != cudaSuccess) return status;
  return detail::launch_grid(
      dot_kernel<T, Config::block, Config::width, Config::unroll, Config::streaming>, blocks,
      Config::block, 0, stream, result, x, y, n);
}
#endif

}  // namespace tunewright
