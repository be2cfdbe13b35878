// y = a * x + y, in packed 16-bit arithmetic.
#pragma once

#include "elementwise.cuh"
#include "grid.h"
#include "packed_math.cuh"

namespace tunewright {
namespace detail {

template <typename T, bool Streaming>
struct Axpy {
  T* y;
  const T* x;
  T a;

  template <typename Read>
  __device__ __forceinline__ auto load(Read read, long long i) const {
    return operands(read(x + i), read(y + i));
  }

  template <int Width>
  __device__ __forceinline__ void use(long long i, const Operands<Packet<T, Width>>& loaded) const {
    store_packet<Streaming>(y + i, multiply_add(a, loaded.first, loaded.second));
  }
};

}  // namespace detail

template <typename T, int Block, int Width, int Unroll, bool Streaming>
__global__ void __launch_bounds__(Block) axpy_kernel(T* y, const T* x, T a, long long n) {
  using namespace detail;
  const int head = head_length<Width>(y, n);
  for_each_packet<Width, Unroll, Streaming>(Block, n, head, is_packet_aligned<Width>(x + head),
                                            Axpy<T, Streaming>{y, x, a});
}

#ifndef __CUDACC_RTC__
// Config has block, width, unroll and streaming. `x` may be `y`, but may not otherwise overlap it.
template <typename Config, typename T>
cudaError_t axpy(T* y, const T* x, T a, std::int64_t n, cudaStream_t stream) {
  return detail::launch_tiles<Config>(
      axpy_kernel<T, Config::block, Config::width, Config::unroll, Config::streaming>, n, stream, y,
      x, a, n);
}
#endif

}  // namespace tunewright
