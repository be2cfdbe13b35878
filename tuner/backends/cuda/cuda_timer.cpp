#include "tuner/backends/cuda/cuda_timer.h"

#include <algorithm>

extern "C" const char tunewright_timing_kernels[];

namespace tunewright::inline cuda_backend {

CudaTimer::CudaTimer(const CudaContext& context)
    : context_(context),
      cache_bytes_(context.attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE)),
      nominal_khz_(context.attribute(CU_DEVICE_ATTRIBUTE_CLOCK_RATE)),
      can_persist_(context.attribute(CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE) > 0),
      resident_blocks_(4 * context.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)),
      written_(allocate_device_memory(cache_bytes_)),
      read_(allocate_device_memory(cache_bytes_)),
      module_(load_module(tunewright_timing_kernels)),
      gate_(find_kernel(module_, "tunewright_gate")),
      clock_(find_kernel(module_, "tunewright_clock")),
      spin_(find_kernel(module_, "tunewright_spin")),
      read_through_(find_kernel(module_, "tunewright_read_through")) {
  TUNEWRIGHT_CUDA(cuMemsetD8Async, device_address(read_.get()), 0, cache_bytes_, context_.stream());
}

void CudaTimer::reset_persisting_lines() {
  if (!can_persist_) return;
  const CUresult code = driver().cuCtxResetPersistingL2Cache();
  if (code != CUDA_ERROR_NOT_SUPPORTED) check_cuda(code, "cuCtxResetPersistingL2Cache");
}

void CudaTimer::flush_cache(std::size_t bytes) {
  TUNEWRIGHT_CUDA(cuMemsetD8Async, device_address(written_.get()), 0, std::min(bytes, cache_bytes_),
                  context_.stream());
}

void CudaTimer::clean_cache(std::size_t bytes) {
  constexpr unsigned kBlock = 256, kWordBytes = 16, kWordsPerThread = 16;
  const std::uint64_t words = std::min(bytes, cache_bytes_) / kWordBytes;
  const auto blocks = static_cast<unsigned>(words / kBlock / kWordsPerThread + 1);
  context_.launch(read_through_, std::min(blocks, resident_blocks_), kBlock, read_.get(), words);
}

void CudaTimer::spin(double seconds) {
  context_.launch(spin_, 1, 1, static_cast<long long>(seconds * nominal_khz_ * 1e3));
}

void CudaTimer::start(bool gated, double delay_seconds) {
  // Enough to queue a thousand launches, after which the driver's queue is full anyway.
  constexpr std::uint64_t kPatienceNanoseconds = 25'000'000;
  // A function may have left its window of persisting accesses on the stream, for the next to use.
  if (can_persist_) {
    const CUstreamAttrValue no_window{};
    TUNEWRIGHT_CUDA(cuStreamSetAttribute, context_.stream(),
                    CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW, &no_window);
  }
  state().open = gated ? 0 : 1;
  state().timed_out = 0;
  context_.launch(gate_, 1, 1, state_.get(), kPatienceNanoseconds,
                  static_cast<std::uint64_t>(delay_seconds * 1e9));
  TUNEWRIGHT_CUDA(cuEventRecord, started_.get(), context_.stream());
}

Reading CudaTimer::stop() {
  TUNEWRIGHT_CUDA(cuEventRecord, stopped_.get(), context_.stream());
  context_.launch(clock_, 1, 1, state_.get());
  state().open = 1;
  context_.synchronize();
  float milliseconds = 0;
  TUNEWRIGHT_CUDA(cuEventElapsedTime, &milliseconds, started_.get(), stopped_.get());
  const std::uint32_t before = state().khz_before, after = state().khz_after;
  return {milliseconds * 1e-3, std::min(before, after) / nominal_khz_, state().timed_out != 0};
}

}  // namespace tunewright::inline cuda_backend
