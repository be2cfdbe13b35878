// Checks the arguments of a sort and chooses the code that serves it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "cub_version.cuh"
#include "policy.h"
#include "sort_request.cuh"
#include "stock_sort.cuh"

#if TUNEWRIGHT_KNOWS_CUB
#include "onesweep_sort.cuh"
#endif

namespace tunewright::sort_detail {

#if TUNEWRIGHT_KNOWS_CUB

template <class T>
cudaError_t copy_to_alternate(cub::DoubleBuffer<T>& buffers, std::size_t bytes,
                              cudaStream_t stream) {
  if (bytes == 0) return cudaSuccess;
  return cudaMemcpyAsync(buffers.Alternate(), buffers.Current(), bytes, cudaMemcpyDefault, stream);
}

/// Serves the requests on which a policy has no bearing: nothing to order, or a single tile.
template <bool Descending, class Key, class Value, class Offset>
cudaError_t sort_without_sweeps(const SortRequest<Key, Value, Offset>& request) {
  if (request.scratch == nullptr) {
    request.scratch_bytes = 1;  // Allocating no bytes gives a null pointer, which would ask again.
    return cudaSuccess;
  }
  auto& keys = request.keys;
  auto& values = request.values;
  if (request.count == 0 || request.begin_bit == request.end_bit) {
    if (request.may_overwrite) return cudaSuccess;
    if (const auto error = copy_to_alternate(keys, request.count * sizeof(Key), request.stream)) {
      return error;
    }
    return copy_to_alternate(values, request.count * kValueBytes<Value>, request.stream);
  }
  const cudaError_t error = SingleTile<Key, Value>::template sort<Descending>(
      keys.Current(), keys.Alternate(), values.Current(), values.Alternate(),
      static_cast<std::uint32_t>(request.count), request.begin_bit, request.end_bit,
      request.stream);
  if (error == cudaSuccess) swap_buffers(request);
  return error;
}

template <class Policy, bool Descending, class Key, class Value, class Offset>
cudaError_t serve(const SortRequest<Key, Value, Offset>& request) {
  if constexpr (std::is_same_v<Policy, StockSortPolicy>) {
    return stock_sort<Descending>(request);
  } else {
    if (request.count <= Offset{SingleTile<Key, Value>::capacity} ||
        request.begin_bit == request.end_bit) {
      return sort_without_sweeps<Descending>(request);
    }
    return onesweep_sort(request, onesweep_kernels<Policy, Descending, Key, Value, Offset>());
  }
}

#else

template <class Policy, bool Descending, class Key, class Value, class Offset>
cudaError_t serve(const SortRequest<Key, Value, Offset>& request) {
  return stock_sort<Descending>(request);
}

#endif

/// As in CUB, the type of the count chooses the offsets. atomicAdd needs `unsigned long long`.
template <class Count>
using OffsetFor = std::conditional_t<sizeof(Count) <= 4, std::uint32_t, unsigned long long>;

template <class Policy, bool Descending, class Key, class Value, class Count>
cudaError_t sort_buffers(void* scratch, std::size_t& scratch_bytes, cub::DoubleBuffer<Key>& keys,
                         cub::DoubleBuffer<Value>& values, Count count, int begin_bit, int end_bit,
                         cudaStream_t stream, bool may_overwrite = true) {
  static_assert(std::is_integral_v<Count>, "the count must be an integer");
  if constexpr (std::is_signed_v<Count>) {
    if (count < 0) return cudaErrorInvalidValue;
  }
  if (begin_bit < 0 || begin_bit > end_bit || end_bit > kKeyBits<Key>) return cudaErrorInvalidValue;
  using Offset = OffsetFor<Count>;
  return serve<Policy, Descending>(
      SortRequest<Key, Value, Offset>{scratch, scratch_bytes, keys, values, may_overwrite,
                                      static_cast<Offset>(count), begin_bit, end_bit, stream});
}

template <class Policy, bool Descending, class Key, class Value, class Count>
cudaError_t sort_pointers(void* scratch, std::size_t& scratch_bytes, const Key* keys_in,
                          Key* keys_out, const Value* values_in, Value* values_out, Count count,
                          int begin_bit, int end_bit, cudaStream_t stream) {
  cub::DoubleBuffer<Key> keys(const_cast<Key*>(keys_in), keys_out);
  cub::DoubleBuffer<Value> values(const_cast<Value*>(values_in), values_out);
  return sort_buffers<Policy, Descending>(scratch, scratch_bytes, keys, values, count, begin_bit,
                                          end_bit, stream, /*may_overwrite=*/false);
}

}  // namespace tunewright::sort_detail
