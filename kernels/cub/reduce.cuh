// cub::DeviceReduce, with a policy or with the winners of the spec cub_reduce.
#pragma once

#include <cub/device/device_reduce.cuh>

#include "reference.h"
#include "tuned_call.cuh"

namespace tunewright {

/// `kVector` items are loaded by one instruction, and with `kReadOnlyLoads` through the read-only
/// cache.
template <int kThreads, int kItems, int kVector, bool kReadOnlyLoads>
struct ReducePolicy {
  __host__ __device__ constexpr cub::ReducePolicy operator()(
      cuda::compute_capability /*device*/) const {
    const cub::ReducePassPolicy pass{kThreads, kItems, kVector, cub::BLOCK_REDUCE_WARP_REDUCTIONS,
                                     kReadOnlyLoads ? cub::LOAD_LDG : cub::LOAD_DEFAULT};
    return {pass, pass};
  }
};

namespace cub_detail {
template <class Winner>
using ReducePolicyOf =
    ReducePolicy<Winner::threads, Winner::items, Winner::vector, Winner::read_only_loads>;
}  // namespace cub_detail

// NOLINTBEGIN(readability-identifier-naming): as in CUB
template <class Choice = StockCub>
struct DeviceReduce {
  template <class In, class Out, class Count, class Op, class Value>
  static cudaError_t Reduce(void* storage, std::size_t& bytes, In in, Out out, Count count, Op op,
                            Value initial, cudaStream_t stream = nullptr) {
    return cub_detail::call<Choice, cub_detail::ReducePolicyOf, cuda::std::iter_value_t<In>>(
        storage, bytes, count, stream, [&](const auto& env) {
          return cub::DeviceReduce::Reduce(in, out, count, op, initial, env);
        });
  }

  template <class In, class Out, class Count>
  static cudaError_t Sum(void* storage, std::size_t& bytes, In in, Out out, Count count,
                         cudaStream_t stream = nullptr) {
    return cub_detail::call<Choice, cub_detail::ReducePolicyOf, cuda::std::iter_value_t<In>>(
        storage, bytes, count, stream,
        [&](const auto& env) { return cub::DeviceReduce::Sum(in, out, count, env); });
  }
};
// NOLINTEND(readability-identifier-naming)

namespace cub_specs {

template <class Choice, class Item, class Op>
cudaError_t reduce(void* storage, std::size_t& bytes, const Item* in, Item* out, int count,
                   cudaStream_t stream) {
  return DeviceReduce<Choice>::Reduce(storage, bytes, in, out, count, Op{},
                                      initial_value<Item, Op>(), stream);
}

}  // namespace cub_specs
}  // namespace tunewright
