// Arithmetic on packets: two elements an instruction for 16-bit floats, one for float.
//
// Only named intrinsics are used, so builds that define __CUDA_NO_HALF_CONVERSIONS__ and its kin
// (PyTorch extensions do) can include this.
#pragma once

#include "packet.cuh"
#include "portability.h"

namespace tunewright::detail {

// Operations on two elements of T.
template <typename T>
struct PairMath;

template <>
struct PairMath<float> {
  using Pair = Packet<float, 2>;
  static __device__ float2 widen(Pair pair) { return {pair.items[0], pair.items[1]}; }
  static __device__ Pair narrow(float2 pair) { return {{pair.x, pair.y}}; }
  static __device__ Pair multiply_add(Pair a, Pair b, Pair c) {
    return {{fmaf(a.items[0], b.items[0], c.items[0]), fmaf(a.items[1], b.items[1], c.items[1])}};
  }
};

#if TUNEWRIGHT_HAS_F16
template <>
struct PairMath<__half> {
  using Pair = __half2;
  static __device__ float2 widen(const Pair& pair) { return __half22float2(pair); }
  static __device__ Pair narrow(float2 pair) { return __float22half2_rn(pair); }
  static __device__ Pair multiply_add(const Pair& a, const Pair& b, const Pair& c) {
    return __hfma2(a, b, c);
  }
};
#endif

#if TUNEWRIGHT_HAS_BF16
template <>
struct PairMath<__nv_bfloat16> {
  using Pair = __nv_bfloat162;
  static __device__ float2 widen(const Pair& pair) {
    // Two instructions, where __bfloat1622float2 takes three.
    const auto bits = copy_bits<unsigned>(pair);
    return {__uint_as_float(bits << 16), __uint_as_float(bits & 0xFFFF0000U)};
  }
  static __device__ Pair narrow(float2 pair) { return __float22bfloat162_rn(pair); }
  static __device__ Pair multiply_add(const Pair& a, const Pair& b, const Pair& c) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    return __hfma2(a, b, c);
#else
    const float2 x = widen(a);
    const float2 y = widen(b);
    const float2 z = widen(c);
    return narrow({fmaf(x.x, y.x, z.x), fmaf(x.y, y.y, z.y)});
#endif
  }
};
#endif

// A lone element fills both halves of a pair, so edges round exactly as whole packets do.
template <typename Pair, typename T, int Width>
__device__ __forceinline__ Packet<Pair, (Width + 1) / 2> to_pairs(const Packet<T, Width>& packet) {
  if constexpr (Width == 1) {
    return copy_bits<Packet<Pair, 1>>(Packet<T, 2>{{packet.items[0], packet.items[0]}});
  } else {
    return copy_bits<Packet<Pair, Width / 2>>(packet);
  }
}

template <typename T, int Width, typename Pairs>
__device__ __forceinline__ Packet<T, Width> from_pairs(const Pairs& pairs) {
  if constexpr (Width == 1) {
    return {{copy_bits<Packet<T, 2>>(pairs).items[0]}};
  } else {
    return copy_bits<Packet<T, Width>>(pairs);
  }
}

template <typename T, int Width>
__device__ __forceinline__ Packet<float, Width> widen(const Packet<T, Width>& packet) {
  const auto pairs = to_pairs<typename PairMath<T>::Pair>(packet);
  Packet<float2, (Width + 1) / 2> wide;
#pragma unroll
  for (int i = 0; i < (Width + 1) / 2; ++i) wide.items[i] = PairMath<T>::widen(pairs.items[i]);
  return from_pairs<float, Width>(wide);
}

// Rounds to nearest, ties to even.
template <typename T, int Width>
__device__ __forceinline__ Packet<T, Width> narrow(const Packet<float, Width>& packet) {
  const auto wide = to_pairs<float2>(packet);
  Packet<typename PairMath<T>::Pair, (Width + 1) / 2> pairs;
#pragma unroll
  for (int i = 0; i < (Width + 1) / 2; ++i) pairs.items[i] = PairMath<T>::narrow(wide.items[i]);
  return from_pairs<T, Width>(pairs);
}

// a * x + y, fused.
template <typename T, int Width>
__device__ __forceinline__ Packet<T, Width> multiply_add(T a, const Packet<T, Width>& x,
                                                         const Packet<T, Width>& y) {
  using Pair = typename PairMath<T>::Pair;
  const auto factor = to_pairs<Pair>(Packet<T, 1>{{a}});
  const auto terms = to_pairs<Pair>(x);
  auto sums = to_pairs<Pair>(y);
#pragma unroll
  for (int i = 0; i < (Width + 1) / 2; ++i) {
    sums.items[i] = PairMath<T>::multiply_add(factor.items[0], terms.items[i], sums.items[i]);
  }
  return from_pairs<T, Width>(sums);
}

}  // namespace tunewright::detail
