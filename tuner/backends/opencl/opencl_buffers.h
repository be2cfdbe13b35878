// OpenCL 1.2 has handles where a Device has addresses. So each buffer is given a range of the
// host's address space. A CPU device keeps its data there; for any other the range stays untouched.
#pragma once

#include <map>

#include "tuner/backends/opencl/opencl_queue.h"
#include "tuner/device/device.h"

namespace tunewright::inline opencl_backend {

class OpenclBuffers {
 public:
  struct Place {
    cl_mem buffer;
    std::size_t offset;
    std::size_t bytes_left;
  };

  // A range that the host can read or write for as long as this lives.
  using Mapping = std::shared_ptr<std::byte>;

  OpenclBuffers(OpenclQueue& queue, Device& host) : queue_(queue), host_(host) {}

  // Throws OutOfMemory.
  Memory allocate(std::size_t bytes);

  Place find(const std::byte* address) const;

  Mapping map(const std::byte* address, std::size_t bytes, cl_map_flags use) const;

  // What a kernel is given for `bytes` at `address`. It lasts as long as their allocation, or until
  // another size is asked for.
  cl_mem part(const std::byte* address, std::size_t bytes);

 private:
  struct Allocation {
    std::size_t bytes;
    OpenclOwned<cl_mem> whole;
    std::span<const std::byte> part_range;
    OpenclOwned<cl_mem> part;
  };

  OpenclQueue& queue_;
  Device& host_;
  std::map<const std::byte*, Allocation, std::greater<>> allocations_;
};

}  // namespace tunewright::inline opencl_backend
