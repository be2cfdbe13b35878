#pragma once

#include <chrono>
#include <span>
#include <vector>

#include "tuner/device/timer.h"

namespace tunewright::inline host_backend {

class HostTimer : public Timer {
 public:
  // The memory that flush_cache() evicts. Evicting by address costs as much as the work's data is
  // large, where overwriting the whole cache would cost milliseconds for every sample.
  void watch(std::vector<std::span<const std::byte>> regions) { regions_ = std::move(regions); }

  std::size_t cache_bytes() const override;
  void flush_cache(std::size_t bytes) override;
  void start(bool gated, double delay_seconds) override;
  Reading stop() override;

 private:
  std::vector<std::span<const std::byte>> regions_;
  std::chrono::steady_clock::time_point started_;
};

}  // namespace tunewright::inline host_backend
