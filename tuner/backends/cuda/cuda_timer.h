#pragma once

#include "tuner/backends/cuda/cuda_handles.h"
#include "tuner/backends/cuda/gate_state.h"
#include "tuner/device/timer.h"

namespace tunewright::inline cuda_backend {

// Times the context's stream between two events. The clock is measured by kernels on the same
// stream, so it cannot be that of another card.
class CudaTimer : public Timer {
 public:
  explicit CudaTimer(const CudaContext& context);

  std::size_t cache_bytes() const override { return cache_bytes_; }
  void reset_persisting_lines() override;
  void flush_cache(std::size_t bytes) override;
  void clean_cache(std::size_t bytes) override;
  void start(bool gated, double delay_seconds) override;
  Reading stop() override;
  void spin(double seconds) override;

 private:
  volatile GateState& state() const { return *reinterpret_cast<GateState*>(state_.get()); }

  const CudaContext& context_;
  std::size_t cache_bytes_;
  double nominal_khz_;
  bool can_persist_;  // the L2 can be asked to keep lines
  unsigned resident_blocks_;
  CudaMemory written_;  // by a flush
  CudaMemory read_;     // to clean up after it
  CudaModule module_;
  CUfunction gate_;
  CUfunction clock_;
  CUfunction spin_;
  CUfunction read_through_;
  CudaEvent started_ = make_event();
  CudaEvent stopped_ = make_event();
  CudaMemory state_ = allocate_mapped_memory(sizeof(GateState));
};

}  // namespace tunewright::inline cuda_backend
