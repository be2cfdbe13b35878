#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <thrust/sort.h>
#include <thrust/system/cuda/execution_policy.h>

#include "bench/libraries/libraries.h"
#include "bench/sort_launch.cuh"

namespace tunewright::bench {
namespace {

// Thrust compiles CUB's kernels a second time, with wider offsets, so it sorts few types.
template <class Key>
constexpr bool kThrustSorts = std::is_unsigned_v<Key> && sizeof(Key) >= 4;

Contender stock_cub(Launch launch) {
  return {.name = "cub", .launch = std::move(launch), .needs_scratch = true};
}

Contender thrust_sort(Launch launch) {
  return {.name = "thrust", .launch = std::move(launch), .in_place = true};
}

template <class Key>
int thrust_sort_keys(Call& call) {
  Key* const keys = call.buffer<Key>(1);
  thrust::sort(thrust::cuda::par_nosync.on(call.stream), keys, keys + call.n);
  return 0;
}

template <class Key, class Value>
int thrust_sort_pairs(Call& call) {
  Key* const keys = call.buffer<Key>(1);
  thrust::stable_sort_by_key(thrust::cuda::par_nosync.on(call.stream), keys, keys + call.n,
                             call.buffer<Value>(3));
  return 0;
}

}  // namespace

std::vector<Contender> library_key_sorts(ScalarType key) {
  std::vector<Contender> sorts;
  for_each_key_type([&]<class Key>(std::type_identity<Key>) {
    if (kTypeOf<Key> != key) return;
    sorts.push_back(stock_cub(launch_sort_keys<StockSortPolicy, Key>));
    if constexpr (kThrustSorts<Key>) sorts.push_back(thrust_sort(thrust_sort_keys<Key>));
  });
  return sorts;
}

std::vector<Contender> library_pair_sorts(ScalarType key, ScalarType value) {
  std::vector<Contender> sorts;
  for_each_pair_type(
      [&]<class Key, class Value>(std::type_identity<Key>, std::type_identity<Value>) {
        if (kTypeOf<Key> != key || kTypeOf<Value> != value) return;
        sorts.push_back(stock_cub(launch_sort_pairs<StockSortPolicy, Key, Value>));
        if constexpr (kThrustSorts<Key> && sizeof(Key) + sizeof(Value) == 8) {
          sorts.push_back(thrust_sort(thrust_sort_pairs<Key, Value>));
        }
      });
  return sorts;
}

}  // namespace tunewright::bench
