#include "tuner/backends/opencl/opencl_buffers.h"

#include <algorithm>

namespace tunewright::inline opencl_backend {

Memory OpenclBuffers::allocate(std::size_t bytes) {
  bytes = std::max<std::size_t>(bytes, 1);
  const Memory range = host_.allocate(bytes);
  const bool in_place = queue_.is_cpu();
  cl_int code = CL_SUCCESS;
  OpenclOwned<cl_mem> whole(opencl().clCreateBuffer(
      queue_.context(), CL_MEM_READ_WRITE | (in_place ? CL_MEM_USE_HOST_PTR : 0), bytes,
      in_place ? range.get() : nullptr, &code));
  // A driver may look for room only at the first use, which must not be a variant's.
  if (code == CL_SUCCESS) {
    const unsigned char zero = 0;
    code = opencl().clEnqueueFillBuffer(queue_.get(), whole.get(), &zero, 1, 0, 1, 0, nullptr,
                                        nullptr);
  }
  if (code == CL_INVALID_BUFFER_SIZE || code == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
      code == CL_OUT_OF_RESOURCES || code == CL_OUT_OF_HOST_MEMORY) {
    throw OutOfMemory(bytes);
  }
  check_opencl(code, "clCreateBuffer");
  allocations_.emplace(range.get(), Allocation{bytes, std::move(whole)});
  return {range.get(), [this, range](const std::byte* start) {
            opencl().clFinish(queue_.get());  // queued work may still use the range
            allocations_.erase(start);
          }};
}

OpenclBuffers::Place OpenclBuffers::find(const std::byte* address) const {
  const auto& [start, allocation] = *allocations_.lower_bound(address);
  const std::size_t offset = address - start;
  return {allocation.whole.get(), offset, allocation.bytes - offset};
}

OpenclBuffers::Mapping OpenclBuffers::map(const std::byte* address, std::size_t bytes,
                                          cl_map_flags use) const {
  const Place place = find(address);
  cl_int code = CL_SUCCESS;
  void* mapped = opencl().clEnqueueMapBuffer(queue_.get(), place.buffer, CL_TRUE, use, place.offset,
                                             bytes, 0, nullptr, nullptr, &code);
  check_opencl(code, "clEnqueueMapBuffer");
  return {static_cast<std::byte*>(mapped), [queue = queue_.get(), place](std::byte* start) {
            opencl().clEnqueueUnmapMemObject(queue, place.buffer, start, 0, nullptr, nullptr);
          }};
}

// Its offset is the size of a guard band, which is a multiple of what any driver asks for.
cl_mem OpenclBuffers::part(const std::byte* address, std::size_t bytes) {
  auto& [start, allocation] = *allocations_.lower_bound(address);
  if (allocation.part_range.data() != address || allocation.part_range.size() != bytes) {
    const cl_buffer_region region{static_cast<std::size_t>(address - start), bytes};
    allocation.part = TUNEWRIGHT_CL_CREATE(clCreateSubBuffer, allocation.whole.get(), 0,
                                           CL_BUFFER_CREATE_TYPE_REGION, &region);
    allocation.part_range = {address, bytes};
  }
  return allocation.part.get();
}

}  // namespace tunewright::inline opencl_backend
