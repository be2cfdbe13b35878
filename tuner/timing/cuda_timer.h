#pragma once

#include "tuner/devices/cuda_handles.h"
#include "tuner/timing/gate_state.h"
#include "tuner/timing/timer.h"

namespace tunewright {

// Times the context's stream between two events. The clock is measured by kernels on the same
// stream, so it cannot be that of another card.
class CudaTimer : public Timer {
 public:
  explicit CudaTimer(const CudaContext& context);

  std::size_t cache_bytes() const override { return cache_bytes_; }
  void flush_cache(std::size_t bytes) override;
  void start(bool gated) override;
  Reading stop() override;

 private:
  volatile GateState& state() const { return *static_cast<GateState*>(state_.get()); }

  const CudaContext& context_;
  std::size_t cache_bytes_;
  double nominal_khz_;
  CudaMemory flush_target_;
  CudaModule module_;
  CUfunction gate_;
  CUfunction clock_;
  CudaEvent started_ = make_event();
  CudaEvent stopped_ = make_event();
  PinnedMemory state_;
  CUdeviceptr state_address_ = 0;
};

}  // namespace tunewright
