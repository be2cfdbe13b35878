#include "tuner/timing/cuda_timer.h"

#include <algorithm>

extern "C" const char tunewright_timing_kernels[];

namespace tunewright {

CudaTimer::CudaTimer(const CudaContext& context)
    : context_(context),
      cache_bytes_(context.attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE)),
      nominal_khz_(context.attribute(CU_DEVICE_ATTRIBUTE_CLOCK_RATE)),
      flush_target_(allocate_device_memory(cache_bytes_)),
      module_(load_module(tunewright_timing_kernels)),
      gate_(find_kernel(module_, "tunewright_gate")),
      clock_(find_kernel(module_, "tunewright_clock")) {
  void* memory = nullptr;
  TUNEWRIGHT_CUDA(cuMemHostAlloc, &memory, sizeof(GateState), CU_MEMHOSTALLOC_DEVICEMAP);
  state_.reset(memory);
  TUNEWRIGHT_CUDA(cuMemHostGetDevicePointer, &state_address_, memory, 0);
}

void CudaTimer::flush_cache(std::size_t bytes) {
  TUNEWRIGHT_CUDA(cuMemsetD8Async, device_address(flush_target_.get()), 0,
                  std::min(bytes, cache_bytes_), context_.stream());
}

void CudaTimer::start(bool gated) {
  // Enough to queue a thousand launches, after which the driver's queue is full anyway.
  constexpr std::uint64_t kPatienceNanoseconds = 25'000'000;
  state().open = gated ? 0 : 1;
  state().timed_out = 0;
  context_.launch(gate_, 1, 1, state_address_, kPatienceNanoseconds);
  TUNEWRIGHT_CUDA(cuEventRecord, started_.get(), context_.stream());
}

Reading CudaTimer::stop() {
  TUNEWRIGHT_CUDA(cuEventRecord, stopped_.get(), context_.stream());
  context_.launch(clock_, 1, 1, state_address_);
  state().open = 1;
  context_.synchronize();
  float milliseconds = 0;
  TUNEWRIGHT_CUDA(cuEventElapsedTime, &milliseconds, started_.get(), stopped_.get());
  const std::uint32_t before = state().khz_before, after = state().khz_after;
  return {milliseconds * 1e-3, std::min(before, after) / nominal_khz_, state().timed_out != 0};
}

}  // namespace tunewright
