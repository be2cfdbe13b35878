// Conversion between 16-bit floats and float.
#pragma once

#include "elementwise.cuh"
#include "grid.h"
#include "packed_math.cuh"

namespace tunewright {

template <typename T, int Block, int Width, int Unroll, bool Streaming>
__global__ void __launch_bounds__(Block) to_f32_kernel(float* y, const T* x, long long n) {
  using namespace detail;
  static_assert(Width <= full_width<float>, "a packet holds at most four floats");
  const int head = head_length<Width>(y, n);
  for_each_packet<Width, Unroll, Streaming>(
      Block, n, head, is_packet_aligned<Width>(x + head),
      [=](auto read, long long i) { return read(x + i); },
      [=](long long i, const auto& packet) { store_packet<Streaming>(y + i, widen(packet)); });
}

template <typename T, int Block, int Width, int Unroll, bool Streaming>
__global__ void __launch_bounds__(Block) from_f32_kernel(T* y, const float* x, long long n) {
  using namespace detail;
  static_assert(Width <= full_width<float>, "a packet holds at most four floats");
  const int head = head_length<Width>(y, n);
  for_each_packet<Width, Unroll, Streaming>(
      Block, n, head, is_packet_aligned<Width>(x + head),
      [=](auto read, long long i) { return read(x + i); },
      [=](long long i, const auto& packet) { store_packet<Streaming>(y + i, narrow<T>(packet)); });
}

#ifndef __CUDACC_RTC__
// Exact. Config has block, width, unroll and streaming. The arrays may not overlap.
template <typename Config, typename T>
cudaError_t to_f32(float* y, const T* x, std::int64_t n, cudaStream_t stream) {
  return detail::launch_tiles<Config>(
      to_f32_kernel<T, Config::block, Config::width, Config::unroll, Config::streaming>, n, stream,
      y, x, n);
}

// Rounds to nearest, ties to even. Config and overlap are as for to_f32.
template <typename Config, typename T>
cudaError_t from_f32(T* y, const float* x, std::int64_t n, cudaStream_t stream) {
  return detail::launch_tiles<Config>(
      from_f32_kernel<T, Config::block, Config::width, Config::unroll, Config::streaming>, n,
      stream, y, x, n);
}
#endif

}  // namespace tunewright
