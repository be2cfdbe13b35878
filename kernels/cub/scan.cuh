// cub::DeviceScan, with a policy or with the winners of the spec cub_scan.
#pragma once

#include <cub/device/device_scan.cuh>

#include "lookback.cuh"
#include "reference.h"
#include "tuned_call.cuh"

namespace tunewright {

template <class Shape>
struct ScanPolicy {
  __host__ __device__ constexpr cub::ScanPolicy operator()(
      cuda::compute_capability /*device*/) const {
    return {cub::ScanAlgorithm::lookback,
            {Shape::threads, Shape::items, Shape::load, Shape::modifier, Shape::store,
             cub::BLOCK_SCAN_WARP_SCANS, Shape::delay()},
            {}};
  }
};

namespace cub_detail {
template <class Winner>
using ScanPolicyOf = ScanPolicy<LookbackOf<Winner>>;
}  // namespace cub_detail

// NOLINTBEGIN(readability-identifier-naming): as in CUB
template <class Choice = StockCub>
struct DeviceScan {
  template <class In, class Out, class Op, class Value, class Count>
  static cudaError_t ExclusiveScan(void* storage, std::size_t& bytes, In in, Out out, Op op,
                                   Value initial, Count count, cudaStream_t stream = nullptr) {
    return cub_detail::call<Choice, cub_detail::ScanPolicyOf, cuda::std::iter_value_t<In>>(
        storage, bytes, count, stream, [&](const auto& env) {
          return cub::DeviceScan::ExclusiveScan(in, out, op, initial, count, env);
        });
  }

  template <class In, class Out, class Count>
  static cudaError_t ExclusiveSum(void* storage, std::size_t& bytes, In in, Out out, Count count,
                                  cudaStream_t stream = nullptr) {
    return cub_detail::call<Choice, cub_detail::ScanPolicyOf, cuda::std::iter_value_t<In>>(
        storage, bytes, count, stream,
        [&](const auto& env) { return cub::DeviceScan::ExclusiveSum(in, out, count, env); });
  }

  template <class In, class Out, class Op, class Count>
  static cudaError_t InclusiveScan(void* storage, std::size_t& bytes, In in, Out out, Op op,
                                   Count count, cudaStream_t stream = nullptr) {
    return cub_detail::call<Choice, cub_detail::ScanPolicyOf, cuda::std::iter_value_t<In>>(
        storage, bytes, count, stream,
        [&](const auto& env) { return cub::DeviceScan::InclusiveScan(in, out, op, count, env); });
  }

  template <class In, class Out, class Count>
  static cudaError_t InclusiveSum(void* storage, std::size_t& bytes, In in, Out out, Count count,
                                  cudaStream_t stream = nullptr) {
    return cub_detail::call<Choice, cub_detail::ScanPolicyOf, cuda::std::iter_value_t<In>>(
        storage, bytes, count, stream,
        [&](const auto& env) { return cub::DeviceScan::InclusiveSum(in, out, count, env); });
  }
};
// NOLINTEND(readability-identifier-naming)

namespace cub_specs {

template <class Choice, class Item, class Op>
cudaError_t scan(void* storage, std::size_t& bytes, const Item* in, Item* out, int count,
                 cudaStream_t stream) {
  return DeviceScan<Choice>::ExclusiveScan(storage, bytes, in, out, Op{}, initial_value<Item, Op>(),
                                           count, stream);
}

}  // namespace cub_specs
}  // namespace tunewright
