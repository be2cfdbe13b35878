#pragma once

#include <string>
#include <vector>

#include "tuner/backends/opencl/opencl_api.h"

namespace tunewright::inline opencl_backend {

// A device's context and its one in-order queue.
class OpenclQueue {
 public:
  explicit OpenclQueue(const std::string& uuid);

  cl_device_id device() const { return device_.id; }
  bool is_cpu() const { return device_.info.is_cpu; }
  cl_context context() const { return context_.get(); }
  cl_command_queue get() const { return queue_.get(); }

  void fill(cl_mem buffer, std::size_t offset, std::size_t bytes, unsigned char value);

  // Takes over the event of a command that was just queued.
  void watch(cl_event event) { watched_.emplace_back(event); }

  // Leaves what was queued so far out of the next finish()'s time.
  void start_timing() { first_timed_ = watched_.size(); }

  // Waits, and gives the seconds that the device spent on the watched commands. Throws
  // VariantFailure for a fault, and again on every later call.
  double finish();

 private:
  const OpenclDeviceEntry& device_;
  OpenclOwned<cl_context> context_;
  OpenclOwned<cl_command_queue> queue_;
  std::vector<OpenclOwned<cl_event>> watched_;
  std::size_t first_timed_ = SIZE_MAX;
  cl_int fault_ = CL_SUCCESS;
};

}  // namespace tunewright::inline opencl_backend
