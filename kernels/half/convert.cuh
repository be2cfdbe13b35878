// Conversion between 16-bit floats and float.
#pragma once

#include "elementwise.cuh"
#include "grid.h"
#include "packed_math.cuh"

namespace tunewright {
namespace detail {

// Through float, to and from which a float converts for free.
template <typename To, typename From, bool Streaming>
struct Convert {
  To* y;
  const From* x;

  template <typename Read>
  __device__ __forceinline__ auto load(Read read, long long i) const {
    return read(x + i);
  }

  template <int Width>
  __device__ __forceinline__ void use(long long i, const Packet<From, Width>& packet) const {
    store_packet<Streaming>(y + i, narrow<To>(widen(packet)));
  }
};

template <int Block, int Width, int Unroll, bool Streaming, typename To, typename From>
__device__ __forceinline__ void convert_elements(To* y, const From* x, long long n) {
  static_assert(Width <= full_width<float>, "a packet holds at most four floats");
  const int head = head_length<Width>(y, n);
  for_each_packet<Width, Unroll, Streaming>(Block, n, head, is_packet_aligned<Width>(x + head),
                                            Convert<To, From, Streaming>{y, x});
}

}  // namespace detail

template <typename T, int Block, int Width, int Unroll, bool Streaming>
__global__ void __launch_bounds__(Block) to_f32_kernel(float* y, const T* x, long long n) {
  detail::convert_elements<Block, Width, Unroll, Streaming>(y, x, n);
}

template <typename T, int Block, int Width, int Unroll, bool Streaming>
__global__ void __launch_bounds__(Block) from_f32_kernel(T* y, const float* x, long long n) {
  detail::convert_elements<Block, Width, Unroll, Streaming>(y, x, n);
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
