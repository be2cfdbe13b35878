// Owners of the driver's handles.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <string>

#include "tuner/backends/cuda/cuda_driver.h"

namespace tunewright::inline cuda_backend {

template <auto kDestroy>
struct DriverDeleter {
  void operator()(auto* handle) const { (driver().*kDestroy)(handle); }
};

template <class Handle, auto kDestroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, DriverDeleter<kDestroy>>;

using CudaEvent = Owned<CUevent, &Driver::cuEventDestroy>;
using CudaModule = Owned<CUmodule, &Driver::cuModuleUnload>;
using CudaMemory = std::shared_ptr<std::byte>;

CudaEvent make_event();
CudaModule load_module(const void* image);
CUfunction find_kernel(const CudaModule& module, const std::string& name);
CudaMemory allocate_device_memory(std::size_t bytes);
// Of the host. With unified addressing, kernels reach it at the same address.
CudaMemory allocate_mapped_memory(std::size_t bytes);

inline CUdeviceptr device_address(const void* pointer) {
  return reinterpret_cast<CUdeviceptr>(pointer);
}

// A device's primary context, which the runtime API shares, made current; and a stream in it. The
// stream is a blocking one, so work that a function puts on the default stream is timed as well.
class CudaContext {
 public:
  explicit CudaContext(const std::string& uuid);
  CudaContext(const CudaContext&) = delete;
  CudaContext& operator=(const CudaContext&) = delete;
  ~CudaContext();

  int attribute(CUdevice_attribute id) const { return device_attribute(device_, id); }
  CUstream stream() const { return stream_.get(); }
  void synchronize() const;

  // Makes it current again. Whether it had ceased to be.
  bool reclaim_thread() const;

  template <class... Arguments>
  void launch(CUfunction kernel, unsigned grid, unsigned block, Arguments... arguments) const {
    std::array<void*, sizeof...(Arguments)> pointers{static_cast<void*>(&arguments)...};
    TUNEWRIGHT_CUDA(cuLaunchKernel, kernel, grid, 1, 1, block, 1, 1, 0, stream(), pointers.data(),
                    nullptr);
  }

 private:
  CUdevice device_;
  CUcontext context_ = nullptr;
  Owned<CUstream, &Driver::cuStreamDestroy> stream_;
};

}  // namespace tunewright::inline cuda_backend
