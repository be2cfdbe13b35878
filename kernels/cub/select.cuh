// cub::DeviceSelect, with a policy or with the winners of the spec cub_select.
#pragma once

#include <cub/device/device_select.cuh>

#include "lookback.cuh"
#include "reference.h"
#include "tuned_call.cuh"

namespace tunewright {

template <class Shape>
struct SelectPolicy {
  __host__ __device__ constexpr cub::SelectPolicy operator()(
      cuda::compute_capability /*device*/) const {
    return {cub::SelectAlgorithm::lookback,
            {Shape::threads, Shape::items, Shape::load, Shape::modifier, cub::BLOCK_SCAN_WARP_SCANS,
             Shape::delay()}};
  }
};

namespace cub_detail {
template <class Winner>
using SelectPolicyOf = SelectPolicy<LookbackOf<Winner>>;
}  // namespace cub_detail

// NOLINTBEGIN(readability-identifier-naming): as in CUB
template <class Choice = StockCub>
struct DeviceSelect {
  template <class In, class Out, class Selected, class Op>
  static cudaError_t If(void* storage, std::size_t& bytes, In in, Out out, Selected selected,
                        std::int64_t count, Op op, cudaStream_t stream = nullptr) {
    return cub_detail::call<Choice, cub_detail::SelectPolicyOf, cuda::std::iter_value_t<In>>(
        storage, bytes, count, stream,
        [&](const auto& env) { return cub::DeviceSelect::If(in, out, selected, count, op, env); });
  }
};
// NOLINTEND(readability-identifier-naming)

namespace cub_specs {

/// Of random items.
struct SelectsHalf {
  template <class Item>
  __host__ __device__ bool operator()(Item item) const {
    if constexpr (std::is_integral_v<Item>) {
      return item % 2 != 0;
    } else {
      return item < 0;
    }
  }
};

template <class Choice, class Item, class Op>
cudaError_t select(void* storage, std::size_t& bytes, const Item* in, Item* out, int* selected,
                   int count, cudaStream_t stream) {
  return DeviceSelect<Choice>::If(storage, bytes, in, out, selected, count, Op{}, stream);
}

}  // namespace cub_specs
}  // namespace tunewright
