// A sort request, served by CUB's public interface.
#pragma once

#include <cub/device/device_radix_sort.cuh>

#include "sort_request.cuh"

namespace tunewright::sort_detail {

template <bool Descending, class Key, class Value, class Offset, class... Buffers>
cudaError_t call_cub(const SortRequest<Key, Value, Offset>& request, Buffers&&... buffers) {
  using Cub = cub::DeviceRadixSort;
  if constexpr (kHasValues<Value> && Descending) {
    return Cub::SortPairsDescending(request.scratch, request.scratch_bytes, buffers...,
                                    request.count, request.begin_bit, request.end_bit,
                                    request.stream);
  } else if constexpr (kHasValues<Value>) {
    return Cub::SortPairs(request.scratch, request.scratch_bytes, buffers..., request.count,
                          request.begin_bit, request.end_bit, request.stream);
  } else if constexpr (Descending) {
    return Cub::SortKeysDescending(request.scratch, request.scratch_bytes, buffers...,
                                   request.count, request.begin_bit, request.end_bit,
                                   request.stream);
  } else {
    return Cub::SortKeys(request.scratch, request.scratch_bytes, buffers..., request.count,
                         request.begin_bit, request.end_bit, request.stream);
  }
}

template <bool Descending, class Key, class Value, class Offset>
cudaError_t stock_sort(const SortRequest<Key, Value, Offset>& request) {
  auto& keys = request.keys;
  if constexpr (kHasValues<Value>) {
    auto& values = request.values;
    if (request.may_overwrite) return call_cub<Descending>(request, keys, values);
    return call_cub<Descending>(request, keys.Current(), keys.Alternate(), values.Current(),
                                values.Alternate());
  } else {
    if (request.may_overwrite) return call_cub<Descending>(request, keys);
    return call_cub<Descending>(request, keys.Current(), keys.Alternate());
  }
}

}  // namespace tunewright::sort_detail
