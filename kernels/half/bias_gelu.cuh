// y[row][column] = gelu(x[row][column] + bias[column]), with the tanh form of GELU.
#pragma once

#include "elementwise.cuh"
#include "fast_math.cuh"
#include "grid.h"
#include "packed_math.cuh"

namespace tunewright {
namespace detail {

// x/2 * (1 + tanh(u)) equals x / (1 + exp(-2u)), which does not cancel for negative x.
__device__ __forceinline__ float gelu(float x) {
  constexpr float sqrt_2_over_pi = 0.7978845608028654F;
  constexpr float linear = -2 * sqrt_2_over_pi * log2_of_e;
  constexpr float cubic = 0.044715F * linear;
  return x * fast_reciprocal(1 + fast_exp2(x * fmaf(x * x, cubic, linear)));
}

// In float: rounding the sum to 16 bits would cost many ulp where GELU is steep relative to itself.
template <typename T, int Width>
__device__ __forceinline__ Packet<T, Width> gelu_of_sum(const Operands<Packet<T, Width>>& terms) {
  auto values = widen(terms.first);
  const auto offsets = widen(terms.second);
#pragma unroll
  for (int i = 0; i < Width; ++i) values.items[i] = gelu(values.items[i] + offsets.items[i]);
  return narrow<T>(values);
}

// The bias of the packet at element `i`. Never streaming, as every row reads it again.
template <int Width, bool Aligned, typename T>
__device__ __forceinline__ Packet<T, Width> load_bias(const T* bias, unsigned long long i,
                                                      unsigned long long columns) {
  unsigned long long column = i % columns;
  if constexpr (Aligned) {
    return load_packet<Width>(bias + column);
  } else {
    Packet<T, Width> packet;
#pragma unroll
    for (int k = 0; k < Width; ++k) {
      packet.items[k] = bias[column];
      if (++column == columns) column = 0;
    }
    return packet;
  }
}

template <typename T, bool Streaming>
struct BiasGelu {
  T* y;
  const T* x;
  const T* bias;
  long long columns;

  template <typename Read>
  __device__ __forceinline__ auto load(Read read, long long i) const {
    const auto values = read(x + i);
    return operands(values, load_bias<Read::width, Read::aligned>(bias, i, columns));
  }

  template <int Width>
  __device__ __forceinline__ void use(long long i, const Operands<Packet<T, Width>>& terms) const {
    store_packet<Streaming>(y + i, gelu_of_sum(terms));
  }
};

}  // namespace detail

template <typename T, int Block, int Width, int Unroll, bool Streaming>
__global__ void __launch_bounds__(Block)
    bias_gelu_kernel(T* y, const T* x, const T* bias, long long rows, long long columns) {
  using namespace detail;
  const long long n = rows * columns;
  const int head = head_length<Width>(y, n);
  const bool packets_stay_in_rows = head == 0 && columns % Width == 0;
  for_each_packet<Width, Unroll, Streaming>(
      Block, n, head,
      packets_stay_in_rows && is_packet_aligned<Width>(x) && is_packet_aligned<Width>(bias),
      BiasGelu<T, Streaming>{y, x, bias, columns});
}

#ifndef __CUDACC_RTC__
// Config has block, width, unroll and streaming. Rows are contiguous. `x` may be `y`.
template <typename Config, typename T>
cudaError_t bias_gelu(T* y, const T* x, const T* bias, std::int64_t rows, std::int64_t columns,
                      cudaStream_t stream) {
  if (!detail::is_valid_shape(rows, columns)) return cudaErrorInvalidValue;
  return detail::launch_tiles<Config>(
      bias_gelu_kernel<T, Config::block, Config::width, Config::unroll, Config::streaming>,
      rows * columns, stream, y, x, bias, rows, columns);
}
#endif

}  // namespace tunewright
