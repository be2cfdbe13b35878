#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <cub/device/dispatch/dispatch_radix_sort.cuh>
#include <cub/version.cuh>
#include <map>
#include <type_traits>
#include <utility>

#include "cccl_policies.h"

namespace tunewright::test {
namespace {

std::string name_of(cub::RadixRankAlgorithm rank) {
  if (rank == cub::RADIX_RANK_MATCH_EARLY_COUNTS_ANY) return "early_any";
  if (rank == cub::RADIX_RANK_MATCH_EARLY_COUNTS_ATOMIC_OR) return "early_atomic_or";
  return rank == cub::RADIX_RANK_MATCH ? "match" : "unknown";
}

std::string name_of(cub::BlockScanAlgorithm scan) {
  if (scan == cub::BLOCK_SCAN_RAKING) return "raking";
  if (scan == cub::BLOCK_SCAN_RAKING_MEMOIZE) return "raking_memoize";
  return scan == cub::BLOCK_SCAN_WARP_SCANS ? "warp_scans" : "unknown";
}

std::string name_of(cub::RadixSortStoreAlgorithm store) {
  if (store == cub::RADIX_SORT_STORE_DIRECT) return "direct";
  return store == cub::RADIX_SORT_STORE_ALIGNED ? "aligned" : "unknown";
}

#if CUB_VERSION >= 300300
namespace cub_tunings = cub::detail::radix_sort;
#elif CUB_VERSION >= 200800
namespace cub_tunings = cub::detail::radix;
#endif

#if CUB_VERSION >= 300500

template <class Key, class Value, int Architecture>
CcclPolicy stock_policy() {
  const cub::RadixSortPolicy policy =
      cub_tunings::policy_selector_from_types<Key, Value, std::uint32_t>{}(
          cuda::compute_capability{Architecture});
  return {"stock sm_" + std::to_string(Architecture), policy.onesweep.threads_per_block,
          policy.onesweep.items_per_thread,           policy.onesweep.radix_bits,
          name_of(policy.onesweep.rank_algorithm),    name_of(policy.onesweep.scan_algorithm),
          policy.onesweep.rank_private_partitions,    name_of(policy.onesweep.store_algorithm),
          policy.histogram.threads_per_block,         policy.histogram.items_per_thread,
          policy.histogram.private_partitions};
}

#else

template <class Key, class Value, int Architecture>
CcclPolicy stock_policy() {
#if CUB_VERSION >= 200800
  using Hub = cub_tunings::policy_hub<Key, Value, std::uint32_t>;
#else
  using Hub = cub::DeviceRadixSortPolicy<Key, Value, std::uint32_t>;
#endif
  // The newest policy is sm_100's, or sm_90's in a CCCL that is older than sm_100.
  using Policy = std::conditional_t<
      Architecture == 80, typename Hub::Policy800,
      std::conditional_t<Architecture == 90, typename Hub::Policy900, typename Hub::MaxPolicy>>;
  using Onesweep = typename Policy::OnesweepPolicy;
  using Histogram = typename Policy::HistogramPolicy;
  return {"stock sm_" + std::to_string(Architecture),
          Onesweep::BLOCK_THREADS,
          Onesweep::ITEMS_PER_THREAD,
          Onesweep::RADIX_BITS,
          name_of(Onesweep::RANK_ALGORITHM),
          name_of(Onesweep::SCAN_ALGORITHM),
          Onesweep::RANK_NUM_PARTS,
          name_of(Onesweep::STORE_ALGORITHM),
          Histogram::BLOCK_THREADS,
          Histogram::ITEMS_PER_THREAD,
          Histogram::NUM_PARTS};
}

#endif

#if CUB_VERSION >= 200800

// CCCL lists the winners of its own search on sm_100, but stock CUB uses only those for keys under
// 4 bytes. The list has nominal threads and items, which are rescaled here as CUB would.
template <class Key, class Value>
CcclPolicy tuned_policy() {
  constexpr std::size_t value_bytes = std::is_same_v<Value, cub::NullType> ? 0 : sizeof(Value);
  using Nominal =
      cub_tunings::sm100_small_key_tuning<Key, sizeof(Key), value_bytes, sizeof(std::uint32_t)>;
  using Wider = std::conditional_t<(value_bytes > sizeof(Key)), Value, Key>;
  using Scaled = cub::detail::RegBoundScaling<Nominal::threads, Nominal::items, Wider>;

  CcclPolicy policy = stock_policy<Key, Value, 100>();
  policy.origin = "tuned sm_100";
  policy.threads = Scaled::BLOCK_THREADS;
  policy.items = Scaled::ITEMS_PER_THREAD;
  return policy;
}

#endif

template <class Key, class Value = cub::NullType>
std::vector<CcclPolicy> policies_for() {
  std::vector policies{stock_policy<Key, Value, 80>(), stock_policy<Key, Value, 90>(),
                       stock_policy<Key, Value, 100>()};
#if CUB_VERSION >= 200800
  policies.push_back(tuned_policy<Key, Value>());
#endif
  return policies;
}

}  // namespace

std::vector<CcclPolicy> cccl_policies(const std::string& key, const std::string& value) {
  using std::uint32_t;
  using std::uint64_t;
  std::map<std::pair<std::string, std::string>, std::vector<CcclPolicy>> by_types = {
      {{"u8", ""}, policies_for<std::uint8_t>()},
      {{"u16", ""}, policies_for<std::uint16_t>()},
      {{"u32", ""}, policies_for<uint32_t>()},
      {{"u64", ""}, policies_for<uint64_t>()},
      {{"i32", ""}, policies_for<std::int32_t>()},
      {{"i64", ""}, policies_for<std::int64_t>()},
      {{"f16", ""}, policies_for<__half>()},
      {{"bf16", ""}, policies_for<__nv_bfloat16>()},
      {{"f32", ""}, policies_for<float>()},
      {{"f64", ""}, policies_for<double>()},
      {{"u32", "u32"}, policies_for<uint32_t, uint32_t>()},
      {{"u32", "u64"}, policies_for<uint32_t, uint64_t>()},
      {{"u64", "u32"}, policies_for<uint64_t, uint32_t>()},
      {{"u64", "u64"}, policies_for<uint64_t, uint64_t>()},
      {{"f16", "u32"}, policies_for<__half, uint32_t>()},
      {{"f32", "u32"}, policies_for<float, uint32_t>()}};
  return by_types[{key, value}];
}

}  // namespace tunewright::test
