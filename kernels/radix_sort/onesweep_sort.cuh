// The launch sequence of a onesweep sort: one memset, the digit counts, their prefix sums, and a
// sweep for each pass. CUB's own sequence cannot opt in to more than 48 KiB of shared memory, and
// spends a memset on every pass.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cub/block/block_scan.cuh>

#include "cub_adapter.cuh"
#include "onesweep_plan.h"
#include "sort_request.cuh"

namespace tunewright::sort_detail {

constexpr std::size_t kSharedBytesWithoutOptIn = std::size_t{48} * 1024;
constexpr std::size_t kMostSharedBytesOnAnyDevice = std::size_t{227} * 1024;

template <int Digits>
constexpr int kDigitScanThreads = Digits < 256 ? Digits : 256;

/// Turns the digit counts of a pass into the digits' first positions. A block for each pass.
template <int Digits, class Offset>
__global__ void __launch_bounds__(kDigitScanThreads<Digits>) digit_scan_kernel(Offset* bins) {
  constexpr int items = Digits / kDigitScanThreads<Digits>;
  using Scan = cub::BlockScan<Offset, kDigitScanThreads<Digits>>;
  __shared__ typename Scan::TempStorage storage;

  bins += blockIdx.x * Digits + threadIdx.x * items;
  Offset counts[items];
  for (int i = 0; i < items; ++i) counts[i] = bins[i];
  Scan(storage).ExclusiveSum(counts, counts);
  for (int i = 0; i < items; ++i) bins[i] = counts[i];
}

template <class Histogram, int Bits, bool Descending, class Key, class Value, class Offset>
cudaError_t find_digit_positions(const SortRequest<Key, Value, Offset>& request, Offset* bins,
                                 unsigned passes) {
  const auto histogram = digit_histogram_kernel<Histogram, Bits, Descending, Key, Offset>;
  int device = 0;
  int multiprocessors = 0;
  int resident_blocks = 0;
  if (const auto error = cudaGetDevice(&device)) return error;
  if (const auto error =
          cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device)) {
    return error;
  }
  if (const auto error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident_blocks, histogram,
                                                                       Histogram::threads, 0)) {
    return error;
  }
  const auto blocks = static_cast<unsigned>(
      std::min(ceil_div(request.count, std::size_t{Histogram::threads} * Histogram::items),
               static_cast<std::size_t>(resident_blocks) * multiprocessors));
  histogram<<<blocks, Histogram::threads, 0, request.stream>>>(
      bins, request.keys.Current(), request.count, request.begin_bit, request.end_bit);
  if (const auto error = cudaGetLastError()) return error;

  constexpr int digits = 1 << Bits;
  digit_scan_kernel<digits><<<passes, kDigitScanThreads<digits>, 0, request.stream>>>(bins);
  return cudaGetLastError();
}

/// The buffers that keys or values pass through.
template <class T>
class Route {
 public:
  /// Without overwriting, `spare` stands in for the input, and the last pass writes Alternate().
  Route(cub::DoubleBuffer<T>& buffers, bool may_overwrite, void* spare, std::size_t passes)
      : input_(buffers.Current()) {
    const std::size_t alternate_turn = may_overwrite ? 0 : (passes - 1) % 2;
    targets_[alternate_turn] = buffers.Alternate();
    targets_[1 - alternate_turn] = may_overwrite ? buffers.Current() : static_cast<T*>(spare);
  }

  const T* source(std::size_t pass) const { return pass == 0 ? input_ : target(pass - 1); }
  T* target(std::size_t pass) const { return targets_[pass % 2]; }

 private:
  const T* input_;
  T* targets_[2];
};

/// What the launch sequence needs of a policy. Being values, they let policies share its code.
template <class Key, class Value, class Offset>
struct OnesweepKernels {
  cudaError_t (*find_digit_positions)(const SortRequest<Key, Value, Offset>&, Offset*, unsigned);
  void (*sweep)(Sweep<Key, Value, Offset>);
  unsigned threads;
  std::size_t tile_keys;
  int bits;
  std::size_t shared_bytes;
};

template <class Policy, bool Descending, class Key, class Value, class Offset>
OnesweepKernels<Key, Value, Offset> onesweep_kernels() {
  constexpr std::size_t shared_bytes = kOnesweepSharedBytes<Policy, Key, Value, Offset>;
  static_assert(shared_bytes <= kMostSharedBytesOnAnyDevice,
                "no device has the shared memory for this policy: lower threads, items, bits or "
                "parts");
  return {find_digit_positions<typename Policy::HistogramPolicy, Policy::bits, Descending, Key,
                               Value, Offset>,
          onesweep_kernel<Policy, Descending, Key, Value, Offset>,
          Policy::threads,
          std::size_t{Policy::threads} * Policy::items,
          Policy::bits,
          shared_bytes};
}

template <class Key, class Value, class Offset>
cudaError_t launch_sweeps(const SortRequest<Key, Value, Offset>& request,
                          const OnesweepKernels<Key, Value, Offset>& kernels,
                          const OnesweepShape& shape, const OnesweepPlan& plan, char* scratch) {
  const Route keys(request.keys, request.may_overwrite, scratch + plan.spare_keys, shape.passes);
  const Route values(request.values, request.may_overwrite, scratch + plan.spare_values,
                     shape.passes);
  const auto words_at = [scratch](std::size_t at) { return reinterpret_cast<int*>(scratch + at); };
  const auto bins_of = [&](std::size_t portion, std::size_t pass) {
    return reinterpret_cast<Offset*>(scratch + plan.bins) +
           (portion * shape.passes + pass) * shape.digits;
  };

  const std::size_t launches = shape.passes * plan.portions;
  for (std::size_t launch = 0; launch < launches; ++launch) {
    const std::size_t pass = launch / plan.portions;
    const std::size_t portion = launch % plan.portions;
    const std::size_t first = portion * plan.portion_keys;
    const std::size_t count = std::min(plan.portion_keys, shape.count - first);

    Sweep<Key, Value, Offset> sweep{};
    sweep.keys_in = keys.source(pass) + first;
    sweep.keys_out = keys.target(pass);
    if constexpr (kHasValues<Value>) {
      sweep.values_in = values.source(pass) + first;
      sweep.values_out = values.target(pass);
    }
    sweep.bins = bins_of(portion, pass);
    sweep.next_bins = portion + 1 < plan.portions ? bins_of(portion + 1, pass) : nullptr;
    sweep.tile_counter = words_at(plan.tile_counters) + launch;
    sweep.lookback = words_at(plan.lookbacks[launch % 2]);
    sweep.next_lookback = words_at(plan.lookbacks[1 - launch % 2]);
    sweep.next_lookback_words = launch + 1 < launches ? static_cast<int>(plan.lookback_words) : 0;
    sweep.count = static_cast<int>(count);
    sweep.begin_bit = request.begin_bit + static_cast<int>(pass) * kernels.bits;
    sweep.bits = std::min(kernels.bits, request.end_bit - sweep.begin_bit);

    const auto tiles = static_cast<unsigned>(ceil_div(count, shape.tile_keys));
    kernels.sweep<<<tiles, kernels.threads, kernels.shared_bytes, request.stream>>>(sweep);
    if (const auto error = cudaGetLastError()) return error;
  }
  return cudaSuccess;
}

/// Needs at least one key and one bit.
template <class Key, class Value, class Offset>
cudaError_t onesweep_sort(const SortRequest<Key, Value, Offset>& request,
                          const OnesweepKernels<Key, Value, Offset>& kernels,
                          std::size_t portion_limit = kPortionKeys) {
  const std::size_t passes = ceil_div(request.end_bit - request.begin_bit, kernels.bits);
  const bool needs_spare = !request.may_overwrite && passes > 1;
  const OnesweepShape shape{request.count,
                            kernels.tile_keys,
                            std::size_t{1} << kernels.bits,
                            passes,
                            sizeof(Offset),
                            needs_spare ? sizeof(Key) : 0,
                            needs_spare ? kValueBytes<Value> : 0,
                            portion_limit};
  const OnesweepPlan plan = plan_onesweep(shape);
  if (request.scratch == nullptr) {
    request.scratch_bytes = plan.scratch_bytes;
    return cudaSuccess;
  }
  if (request.scratch_bytes < plan.scratch_bytes) return cudaErrorInvalidValue;

  if (kernels.shared_bytes > kSharedBytesWithoutOptIn) {
    if (const auto error =
            cudaFuncSetAttribute(kernels.sweep, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 static_cast<int>(kernels.shared_bytes))) {
      return error;
    }
  }
  auto* const scratch =
      reinterpret_cast<char*>(align_scratch(reinterpret_cast<std::uintptr_t>(request.scratch)));
  if (const auto error = cudaMemsetAsync(scratch, 0, plan.lookbacks[1], request.stream)) {
    return error;
  }
  if (const auto error = kernels.find_digit_positions(
          request, reinterpret_cast<Offset*>(scratch + plan.bins), static_cast<unsigned>(passes))) {
    return error;
  }
  if (const auto error = launch_sweeps(request, kernels, shape, plan, scratch)) return error;
  if (passes % 2 == 1) swap_buffers(request);
  return cudaSuccess;
}

}  // namespace tunewright::sort_detail
