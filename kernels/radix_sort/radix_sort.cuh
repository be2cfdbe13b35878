// A stable device-wide radix sort, called like cub::DeviceRadixSort but with a policy.
//
// With a null `scratch`, a call only sets `scratch_bytes`; the size depends on the policy. Keys are
// ordered by bits [begin_bit, end_bit). A count of up to 32 bits selects 32-bit offsets. Calls are
// asynchronous, and return cudaErrorInvalidValue for a bad count, bit range or scratch size.
#pragma once

#include <cstddef>

#include "dispatch.cuh"
#include "policy.h"
#include "tuned_policy.h"

namespace tunewright {

// From one array to another, which must not overlap it. The input is left as it is.

template <class Policy = StockSortPolicy, class Key, class Count>
cudaError_t sort_keys(void* scratch, std::size_t& scratch_bytes, const Key* keys_in, Key* keys_out,
                      Count count, int begin_bit = 0, int end_bit = sort_detail::kKeyBits<Key>,
                      cudaStream_t stream = nullptr) {
  return sort_detail::sort_pointers<Policy, false, Key, sort_detail::NoValue>(
      scratch, scratch_bytes, keys_in, keys_out, nullptr, nullptr, count, begin_bit, end_bit,
      stream);
}

template <class Policy = StockSortPolicy, class Key, class Count>
cudaError_t sort_keys_descending(void* scratch, std::size_t& scratch_bytes, const Key* keys_in,
                                 Key* keys_out, Count count, int begin_bit = 0,
                                 int end_bit = sort_detail::kKeyBits<Key>,
                                 cudaStream_t stream = nullptr) {
  return sort_detail::sort_pointers<Policy, true, Key, sort_detail::NoValue>(
      scratch, scratch_bytes, keys_in, keys_out, nullptr, nullptr, count, begin_bit, end_bit,
      stream);
}

template <class Policy = StockSortPolicy, class Key, class Value, class Count>
cudaError_t sort_pairs(void* scratch, std::size_t& scratch_bytes, const Key* keys_in, Key* keys_out,
                       const Value* values_in, Value* values_out, Count count, int begin_bit = 0,
                       int end_bit = sort_detail::kKeyBits<Key>, cudaStream_t stream = nullptr) {
  return sort_detail::sort_pointers<Policy, false>(scratch, scratch_bytes, keys_in, keys_out,
                                                   values_in, values_out, count, begin_bit, end_bit,
                                                   stream);
}

template <class Policy = StockSortPolicy, class Key, class Value, class Count>
cudaError_t sort_pairs_descending(void* scratch, std::size_t& scratch_bytes, const Key* keys_in,
                                  Key* keys_out, const Value* values_in, Value* values_out,
                                  Count count, int begin_bit = 0,
                                  int end_bit = sort_detail::kKeyBits<Key>,
                                  cudaStream_t stream = nullptr) {
  return sort_detail::sort_pointers<Policy, true>(scratch, scratch_bytes, keys_in, keys_out,
                                                  values_in, values_out, count, begin_bit, end_bit,
                                                  stream);
}

// Between two buffers, with far less scratch memory. Current() holds the input, then the result.

template <class Policy = StockSortPolicy, class Key, class Count>
cudaError_t sort_keys(void* scratch, std::size_t& scratch_bytes, cub::DoubleBuffer<Key>& keys,
                      Count count, int begin_bit = 0, int end_bit = sort_detail::kKeyBits<Key>,
                      cudaStream_t stream = nullptr) {
  cub::DoubleBuffer<sort_detail::NoValue> values;
  return sort_detail::sort_buffers<Policy, false>(scratch, scratch_bytes, keys, values, count,
                                                  begin_bit, end_bit, stream);
}

template <class Policy = StockSortPolicy, class Key, class Count>
cudaError_t sort_keys_descending(void* scratch, std::size_t& scratch_bytes,
                                 cub::DoubleBuffer<Key>& keys, Count count, int begin_bit = 0,
                                 int end_bit = sort_detail::kKeyBits<Key>,
                                 cudaStream_t stream = nullptr) {
  cub::DoubleBuffer<sort_detail::NoValue> values;
  return sort_detail::sort_buffers<Policy, true>(scratch, scratch_bytes, keys, values, count,
                                                 begin_bit, end_bit, stream);
}

template <class Policy = StockSortPolicy, class Key, class Value, class Count>
cudaError_t sort_pairs(void* scratch, std::size_t& scratch_bytes, cub::DoubleBuffer<Key>& keys,
                       cub::DoubleBuffer<Value>& values, Count count, int begin_bit = 0,
                       int end_bit = sort_detail::kKeyBits<Key>, cudaStream_t stream = nullptr) {
  return sort_detail::sort_buffers<Policy, false>(scratch, scratch_bytes, keys, values, count,
                                                  begin_bit, end_bit, stream);
}

template <class Policy = StockSortPolicy, class Key, class Value, class Count>
cudaError_t sort_pairs_descending(void* scratch, std::size_t& scratch_bytes,
                                  cub::DoubleBuffer<Key>& keys, cub::DoubleBuffer<Value>& values,
                                  Count count, int begin_bit = 0,
                                  int end_bit = sort_detail::kKeyBits<Key>,
                                  cudaStream_t stream = nullptr) {
  return sort_detail::sort_buffers<Policy, true>(scratch, scratch_bytes, keys, values, count,
                                                 begin_bit, end_bit, stream);
}

}  // namespace tunewright
