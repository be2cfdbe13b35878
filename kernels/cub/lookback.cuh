// What the policies of the single-pass algorithms share: scan, select and reduce-by-key.
#pragma once

#include <cub/device/device_scan.cuh>
#include <string_view>

#include "tuned_call.cuh"

namespace tunewright {

/// How a thread block waits for the blocks before it.
using Backoff = cub::LookbackDelayAlgorithm;

/// With `kTransposes`, a warp loads neighbouring items together and exchanges them in shared
/// memory. With `kCachesLoads`, they pass through the L1. `kDelay` and `kL2Latency` are
/// nanoseconds.
template <int kThreads, int kItems, bool kTransposes, bool kCachesLoads, Backoff kBackoff,
          unsigned kDelay, unsigned kL2Latency>
struct Lookback {
  static constexpr int threads = kThreads, items = kItems;
  static constexpr auto load =
      kTransposes ? cub::BLOCK_LOAD_WARP_TRANSPOSE : cub::BLOCK_LOAD_DIRECT;
  static constexpr auto store =
      kTransposes ? cub::BLOCK_STORE_WARP_TRANSPOSE : cub::BLOCK_STORE_DIRECT;
  static constexpr auto modifier = kCachesLoads ? cub::LOAD_CA : cub::LOAD_DEFAULT;
  __host__ __device__ static constexpr cub::LookbackDelayPolicy delay() {
    return {kBackoff, kDelay, kL2Latency};
  }
};

namespace cub_detail {

constexpr Backoff backoff_named(std::string_view name) {
  if (name == "no_delay") return Backoff::no_delay;
  if (name == "fixed_delay") return Backoff::fixed_delay;
  if (name == "exponential_backoff") return Backoff::exponential_backoff;
  if (name == "exponential_backoff_jitter") return Backoff::exponential_backoff_jitter;
  if (name == "exponential_backoff_jitter_window")
    return Backoff::exponential_backoff_jitter_window;
  if (name == "exponential_backon_jitter_window") return Backoff::exponential_backon_jitter_window;
  if (name == "exponential_backon_jitter") return Backoff::exponential_backon_jitter;
  return Backoff::exponential_backon;
}

template <class Winner>
inline constexpr Backoff kBackoffOf = backoff_named(Winner::backoff);

template <class Winner>
using LookbackOf =
    Lookback<Winner::threads, Winner::items, Winner::transposes, Winner::caches_loads,
             kBackoffOf<Winner>, Winner::delay, Winner::l2_latency>;

}  // namespace cub_detail
}  // namespace tunewright
