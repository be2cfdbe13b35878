// Reductions over aligned groups of lanes. The whole warp must call; every lane gets its group's
// result.
#pragma once

namespace tunewright::detail {

constexpr int warp_threads = 32;
constexpr unsigned all_lanes = 0xFFFFFFFF;

template <int Lanes = warp_threads>
__device__ __forceinline__ float sum_over_lanes(float value) {
#pragma unroll
  for (int distance = Lanes / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(all_lanes, value, distance);
  }
  return value;
}

template <int Lanes = warp_threads>
__device__ __forceinline__ float max_over_lanes(float value) {
#pragma unroll
  for (int distance = Lanes / 2; distance > 0; distance /= 2) {
    value = fmaxf(value, __shfl_xor_sync(all_lanes, value, distance));
  }
  return value;
}

}  // namespace tunewright::detail
