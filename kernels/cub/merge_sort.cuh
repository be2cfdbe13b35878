// cub::DeviceMergeSort, with a policy or with the winners of the spec cub_merge_sort.
#pragma once

#include <cub/device/device_merge_sort.cuh>

#include "reference.h"
#include "tuned_call.cuh"

namespace tunewright {

/// With `kTransposes`, a warp loads and stores neighbouring keys together.
template <int kThreads, int kItems, bool kTransposes, bool kCachesLoads>
struct MergeSortPolicy {
  __host__ __device__ constexpr cub::MergeSortPolicy operator()(
      cuda::compute_capability /*device*/) const {
    return {kThreads, kItems, kTransposes ? cub::BLOCK_LOAD_WARP_TRANSPOSE : cub::BLOCK_LOAD_DIRECT,
            kCachesLoads ? cub::LOAD_CA : cub::LOAD_DEFAULT,
            kTransposes ? cub::BLOCK_STORE_WARP_TRANSPOSE : cub::BLOCK_STORE_DIRECT};
  }
};

namespace cub_detail {
template <class Winner>
using MergeSortPolicyOf =
    MergeSortPolicy<Winner::threads, Winner::items, Winner::transposes, Winner::caches_loads>;
}  // namespace cub_detail

// NOLINTBEGIN(readability-identifier-naming): as in CUB
template <class Choice = StockCub>
struct DeviceMergeSort {
  template <class In, class Out, class Count, class Op>
  static cudaError_t StableSortKeysCopy(void* storage, std::size_t& bytes, In in, Out out,
                                        Count count, Op less, cudaStream_t stream = nullptr) {
    return cub_detail::call<Choice, cub_detail::MergeSortPolicyOf, cuda::std::iter_value_t<In>>(
        storage, bytes, count, stream, [&](const auto& env) {
          return cub::DeviceMergeSort::StableSortKeysCopy(in, out, count, less, env);
        });
  }

  template <class Keys, class Count, class Op>
  static cudaError_t StableSortKeys(void* storage, std::size_t& bytes, Keys keys, Count count,
                                    Op less, cudaStream_t stream = nullptr) {
    return cub_detail::call<Choice, cub_detail::MergeSortPolicyOf, cuda::std::iter_value_t<Keys>>(
        storage, bytes, count, stream, [&](const auto& env) {
          return cub::DeviceMergeSort::StableSortKeys(keys, count, less, env);
        });
  }
};
// NOLINTEND(readability-identifier-naming)

namespace cub_specs {

template <class Choice, class Item, class Op>
cudaError_t merge_sort(void* storage, std::size_t& bytes, const Item* in, Item* out, int count,
                       cudaStream_t stream) {
  return DeviceMergeSort<Choice>::StableSortKeysCopy(storage, bytes, in, out, count, Op{}, stream);
}

}  // namespace cub_specs
}  // namespace tunewright
