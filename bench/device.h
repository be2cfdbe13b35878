#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "bench/contender.h"
#include "bench/sort_summary.h"
#include "tuner/devices/device_info.h"
#include "tuner/timing/timer.h"

namespace tunewright::bench {

using Memory = std::shared_ptr<std::byte>;
using Region = std::span<const std::byte>;

// Where buffers lie and launches run. Its operations take effect in the order of their calls.
class Device {
 public:
  virtual ~Device() = default;

  virtual Memory allocate(std::size_t bytes) = 0;  // throws std::bad_alloc
  virtual void fill(void* to, std::uint64_t count, const Pattern& pattern) = 0;
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;
  virtual SortSummary summarize(const SortArrays& arrays) = 0;

  virtual CUstream_st* stream() const = 0;
  virtual std::string describe_status(int status) const = 0;

  // The same timer every time. `regions` are those that a cold sample must evict.
  virtual Timer& timer(std::vector<Region> regions) = 0;
};

std::unique_ptr<Device> open_host_device();
std::unique_ptr<Device> open_cuda_device(const DeviceInfo& info);

}  // namespace tunewright::bench
