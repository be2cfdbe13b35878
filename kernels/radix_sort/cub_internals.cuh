// The internals of CUB that the sort uses, under names that are the same for every CCCL version.
#pragma once

#include <cstdint>
#include <cub/device/dispatch/dispatch_radix_sort.cuh>
#include <cub/version.cuh>

namespace tunewright::sort_detail {

/// The namespace of CUB's block-level sorting code.
#if CUB_VERSION >= 200800
namespace cub_agents = cub::detail::radix_sort;
#else
namespace cub_agents = cub;
#endif

/// The namespace of CUB's kernels, and the template argument that gives them the order.
#if CUB_VERSION >= 300000
namespace cub_kernels = cub::detail::radix_sort;
template <bool Descending>
constexpr auto kCubOrder = Descending ? cub::SortOrder::Descending : cub::SortOrder::Ascending;
#else
namespace cub_kernels = cub;
template <bool Descending>
constexpr bool kCubOrder = Descending;
#endif

// CubSingleTilePolicy is the policy argument of CUB's single-tile kernel. It gives the policy of
// sm_80 on every architecture, so the host knows the size of the tile without asking the device.
#if CUB_VERSION >= 300300

template <class Key, class Value>
struct CubSingleTilePolicy {
  using Stock = cub::detail::radix_sort::policy_selector_from_types<Key, Value, std::uint32_t>;
#if CUB_VERSION >= 300400
  using Architecture = cuda::compute_capability;
  static constexpr int threads = Stock{}(Architecture{80}).single_tile.threads_per_block;
#else
  using Architecture = cuda::arch_id;
  static constexpr int threads = Stock{}(Architecture{80}).single_tile.block_threads;
#endif
  static constexpr int items = Stock{}(Architecture{80}).single_tile.items_per_thread;

  __host__ __device__ constexpr auto operator()(Architecture /*unused*/) const {
    return Stock{}(Architecture{80});
  }
};

#else

template <class Key, class Value>
struct CubSingleTilePolicy {
#if CUB_VERSION >= 200800
  using Stock = cub::detail::radix::policy_hub<Key, Value, std::uint32_t>;
#else
  using Stock = cub::DeviceRadixSortPolicy<Key, Value, std::uint32_t>;
#endif
  using ActivePolicy = typename Stock::Policy800;
  static constexpr int threads = ActivePolicy::SingleTilePolicy::BLOCK_THREADS;
  static constexpr int items = ActivePolicy::SingleTilePolicy::ITEMS_PER_THREAD;
};

#endif

}  // namespace tunewright::sort_detail
