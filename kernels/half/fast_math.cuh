// Functions that cost one instruction each. __expf and __fdividef spend several more on subnormal
// numbers, which these flush to zero.
#pragma once

namespace tunewright::detail {

constexpr float log2_of_e = 1.4426950408889634F;

__device__ __forceinline__ float fast_exp2(float x) {
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

__device__ __forceinline__ float fast_reciprocal(float x) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

}  // namespace tunewright::detail
