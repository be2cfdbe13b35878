// The arguments that every form of the sort reduces to.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cub/util_type.cuh>
#include <type_traits>

namespace tunewright::sort_detail {

/// The value type of a sort of keys alone.
using NoValue = cub::NullType;

template <class Value>
constexpr bool kHasValues = !std::is_same_v<Value, NoValue>;

template <class Value>
constexpr std::size_t kValueBytes = kHasValues<Value> ? sizeof(Value) : 0;

template <class Key>
constexpr int kKeyBits = static_cast<int>(sizeof(Key)) * 8;

template <class Key, class Value, class Offset>
struct SortRequest {
  void* scratch;  ///< Null asks for scratch_bytes and sorts nothing.
  std::size_t& scratch_bytes;
  cub::DoubleBuffer<Key>& keys;
  cub::DoubleBuffer<Value>& values;
  /// If so, the selectors are left on the result. If not, Current() is only read and the result
  /// goes to Alternate().
  bool may_overwrite;
  Offset count;
  int begin_bit;
  int end_bit;
  cudaStream_t stream;
};

template <class Key, class Value, class Offset>
void swap_buffers(const SortRequest<Key, Value, Offset>& request) {
  request.keys.selector ^= 1;
  request.values.selector ^= 1;
}

}  // namespace tunewright::sort_detail
