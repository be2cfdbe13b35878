// cub::DeviceReduce::ReduceByKey, with a policy or with the winners of the spec cub_reduce_by_key.
#pragma once

#include <cub/device/device_reduce.cuh>

#include "lookback.cuh"
#include "reference.h"
#include "tuned_call.cuh"

namespace tunewright {

template <class Shape>
struct ReduceByKeyPolicy {
  __host__ __device__ constexpr cub::ReduceByKeyPolicy operator()(
      cuda::compute_capability /*device*/) const {
    return {cub::ReduceByKeyAlgorithm::lookback,
            {Shape::threads, Shape::items, Shape::load, Shape::modifier, cub::BLOCK_SCAN_WARP_SCANS,
             Shape::delay()}};
  }
};

namespace cub_detail {
template <class Winner>
using ReduceByKeyPolicyOf = ReduceByKeyPolicy<LookbackOf<Winner>>;
}  // namespace cub_detail

// NOLINTBEGIN(readability-identifier-naming): as in CUB
template <class Choice = StockCub>
struct DeviceReduceByKey {
  template <class Keys, class Unique, class Values, class Aggregates, class Runs, class Op,
            class Count>
  static cudaError_t ReduceByKey(void* storage, std::size_t& bytes, Keys keys, Unique unique,
                                 Values values, Aggregates aggregates, Runs runs, Op op,
                                 Count count, cudaStream_t stream = nullptr) {
    return cub_detail::call<Choice, cub_detail::ReduceByKeyPolicyOf,
                            cuda::std::iter_value_t<Values>>(
        storage, bytes, count, stream, [&](const auto& env) {
          return cub::DeviceReduce::ReduceByKey(keys, unique, values, aggregates, runs, op, count,
                                                env);
        });
  }
};
// NOLINTEND(readability-identifier-naming)

namespace cub_specs {

template <class Choice, class Item, class Op>
cudaError_t reduce_by_key(void* storage, std::size_t& bytes, const std::uint32_t* keys,
                          std::uint32_t* unique, const Item* values, Item* aggregates, int* runs,
                          int count, cudaStream_t stream) {
  return DeviceReduceByKey<Choice>::ReduceByKey(storage, bytes, keys, unique, values, aggregates,
                                                runs, Op{}, count, stream);
}

}  // namespace cub_specs
}  // namespace tunewright
