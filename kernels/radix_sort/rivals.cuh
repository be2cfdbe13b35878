// Thrust's sorts, which `bench` times beside the tuned ones. They work in place, on copies of the
// inputs, and make their own allocation.
#pragma once

#include <thrust/sort.h>
#include <thrust/system/cuda/execution_policy.h>

#include <cstddef>
#include <cstdint>

namespace tunewright::rivals {

template <class Key>
void thrust_sort_keys(void* scratch, std::size_t& scratch_bytes, const Key* /*keys_in*/, Key* keys,
                      std::uint32_t count, int /*begin_bit*/, int /*end_bit*/,
                      cudaStream_t stream) {
  if (scratch == nullptr) {
    scratch_bytes = 1;
  } else {
    thrust::sort(thrust::cuda::par_nosync.on(stream), keys, keys + count);
  }
}

template <class Key, class Value>
void thrust_sort_pairs(void* scratch, std::size_t& scratch_bytes, const Key* /*keys_in*/, Key* keys,
                       const Value* /*values_in*/, Value* values, std::uint32_t count,
                       int /*begin_bit*/, int /*end_bit*/, cudaStream_t stream) {
  if (scratch == nullptr) {
    scratch_bytes = 1;
  } else {
    thrust::stable_sort_by_key(thrust::cuda::par_nosync.on(stream), keys, keys + count, values);
  }
}

}  // namespace tunewright::rivals
