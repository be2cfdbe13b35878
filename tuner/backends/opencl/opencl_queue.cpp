#include "tuner/backends/opencl/opencl_queue.h"

#include <utility>

#include "tuner/judge/status.h"

namespace tunewright::inline opencl_backend {

OpenclQueue::OpenclQueue(const std::string& uuid)
    : device_(find_opencl_device(uuid)),
      context_(create_opencl_context(device())),
      queue_(TUNEWRIGHT_CL_CREATE(clCreateCommandQueue, context(), device(),
                                  CL_QUEUE_PROFILING_ENABLE)) {}

void OpenclQueue::fill(cl_mem buffer, std::size_t offset, std::size_t bytes, unsigned char value) {
  // Drivers store a pattern at a time, so a longer one is faster.
  const std::vector<unsigned char> pattern((offset | bytes) % 16 == 0 ? 16 : 1, value);
  cl_event event = nullptr;
  TUNEWRIGHT_CL(clEnqueueFillBuffer, get(), buffer, pattern.data(), pattern.size(), offset, bytes,
                0, nullptr, &event);
  watch(event);
}

// A command's own time stamps leave out the time to queue it, so no gate is needed. Those of a
// marker would not do: some drivers stamp it before the work ahead of it has ended.
double OpenclQueue::finish() {
  if (fault_ == CL_SUCCESS) fault_ = opencl().clFinish(get());
  const auto events = std::exchange(watched_, {});
  const std::size_t first_timed = std::exchange(first_timed_, SIZE_MAX);
  double seconds = 0;
  for (std::size_t i = 0; i < events.size() && fault_ == CL_SUCCESS; ++i) {
    const auto status = opencl_value<cl_int>(opencl().clGetEventInfo, events[i].get(),
                                             CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (status < 0) fault_ = status;
    if (status < 0 || i < first_timed) continue;
    const auto stamp = [&](cl_profiling_info which) {
      return opencl_value<std::int64_t>(opencl().clGetEventProfilingInfo, events[i].get(), which);
    };
    seconds += 1e-9 * static_cast<double>(stamp(CL_PROFILING_COMMAND_END) -
                                          stamp(CL_PROFILING_COMMAND_START));
  }
  if (fault_ == CL_SUCCESS) return seconds;
  throw VariantFailure(Status::crashed, "the device faulted with " + opencl_error_name(fault_));
}

}  // namespace tunewright::inline opencl_backend
