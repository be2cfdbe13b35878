// The radix sort for Thrust's device vectors: in place, with scratch memory taken from the stream's
// pool. Like the other forms it is asynchronous.
#pragma once

#include <thrust/device_vector.h>

#include <cstddef>
#include <cstdint>
#include <limits>

#include "onesweep_plan.h"
#include "radix_sort.cuh"

namespace tunewright {

namespace sort_detail {

template <class T>
cudaError_t copy_result_home(cub::DoubleBuffer<T>& buffers, T* home, std::size_t bytes,
                             cudaStream_t stream) {
  if (bytes == 0 || buffers.Current() == home) return cudaSuccess;
  return cudaMemcpyAsync(home, buffers.Current(), bytes, cudaMemcpyDefault, stream);
}

template <class Policy, bool Descending, class Key, class Value, class Count>
cudaError_t sort_in_place(Key* keys_home, Value* values_home, Count count, int begin_bit,
                          int end_bit, cudaStream_t stream) {
  cub::DoubleBuffer<Key> keys(keys_home, nullptr);
  cub::DoubleBuffer<Value> values(values_home, nullptr);
  std::size_t scratch_bytes = 0;
  const auto sort = [&](void* scratch) {
    return sort_buffers<Policy, Descending>(scratch, scratch_bytes, keys, values, count, begin_bit,
                                            end_bit, stream);
  };
  if (const auto error = sort(nullptr)) return error;

  const std::size_t key_bytes = count * sizeof(Key);
  const std::size_t value_bytes = count * kValueBytes<Value>;
  const std::size_t values_at = align_scratch(key_bytes);
  const std::size_t scratch_at = values_at + align_scratch(value_bytes);
  char* memory = nullptr;
  if (const auto error = cudaMallocAsync(&memory, scratch_at + scratch_bytes, stream)) return error;
  keys.d_buffers[1] = reinterpret_cast<Key*>(memory);
  values.d_buffers[1] = reinterpret_cast<Value*>(memory + values_at);

  cudaError_t error = sort(memory + scratch_at);
  if (error == cudaSuccess) error = copy_result_home(keys, keys_home, key_bytes, stream);
  if (error == cudaSuccess) error = copy_result_home(values, values_home, value_bytes, stream);
  const cudaError_t free_error = cudaFreeAsync(memory, stream);
  return error != cudaSuccess ? error : free_error;
}

/// Takes 32-bit offsets wherever they suffice, since those are what the specs tune.
template <class Policy, bool Descending, class Key, class Allocator, class Value>
cudaError_t sort_vector(thrust::device_vector<Key, Allocator>& keys, Value* values, int begin_bit,
                        int end_bit, cudaStream_t stream) {
  Key* const data = thrust::raw_pointer_cast(keys.data());
  if (keys.size() <= std::numeric_limits<std::uint32_t>::max()) {
    return sort_in_place<Policy, Descending>(data, values, static_cast<std::uint32_t>(keys.size()),
                                             begin_bit, end_bit, stream);
  }
  return sort_in_place<Policy, Descending>(data, values, keys.size(), begin_bit, end_bit, stream);
}

}  // namespace sort_detail

template <class Policy = StockSortPolicy, class Key, class Allocator>
cudaError_t sort_keys(thrust::device_vector<Key, Allocator>& keys, int begin_bit = 0,
                      int end_bit = sort_detail::kKeyBits<Key>, cudaStream_t stream = nullptr) {
  sort_detail::NoValue* const values = nullptr;
  return sort_detail::sort_vector<Policy, false>(keys, values, begin_bit, end_bit, stream);
}

template <class Policy = StockSortPolicy, class Key, class Allocator>
cudaError_t sort_keys_descending(thrust::device_vector<Key, Allocator>& keys, int begin_bit = 0,
                                 int end_bit = sort_detail::kKeyBits<Key>,
                                 cudaStream_t stream = nullptr) {
  sort_detail::NoValue* const values = nullptr;
  return sort_detail::sort_vector<Policy, true>(keys, values, begin_bit, end_bit, stream);
}

template <class Policy = StockSortPolicy, class Key, class Value, class KeyAllocator,
          class ValueAllocator>
cudaError_t sort_pairs(thrust::device_vector<Key, KeyAllocator>& keys,
                       thrust::device_vector<Value, ValueAllocator>& values, int begin_bit = 0,
                       int end_bit = sort_detail::kKeyBits<Key>, cudaStream_t stream = nullptr) {
  if (keys.size() != values.size()) return cudaErrorInvalidValue;
  return sort_detail::sort_vector<Policy, false>(keys, thrust::raw_pointer_cast(values.data()),
                                                 begin_bit, end_bit, stream);
}

template <class Policy = StockSortPolicy, class Key, class Value, class KeyAllocator,
          class ValueAllocator>
cudaError_t sort_pairs_descending(thrust::device_vector<Key, KeyAllocator>& keys,
                                  thrust::device_vector<Value, ValueAllocator>& values,
                                  int begin_bit = 0, int end_bit = sort_detail::kKeyBits<Key>,
                                  cudaStream_t stream = nullptr) {
  if (keys.size() != values.size()) return cudaErrorInvalidValue;
  return sort_detail::sort_vector<Policy, true>(keys, thrust::raw_pointer_cast(values.data()),
                                                begin_bit, end_bit, stream);
}

}  // namespace tunewright
