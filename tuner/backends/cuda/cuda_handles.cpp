#include "tuner/backends/cuda/cuda_handles.h"

namespace tunewright::inline cuda_backend {

CudaEvent make_event() {
  CUevent event = nullptr;
  TUNEWRIGHT_CUDA(cuEventCreate, &event, CU_EVENT_DEFAULT);
  return CudaEvent(event);
}

CudaModule load_module(const void* image) {
  CUmodule module = nullptr;
  TUNEWRIGHT_CUDA(cuModuleLoadData, &module, image);
  return CudaModule(module);
}

CUfunction find_kernel(const CudaModule& module, const std::string& name) {
  CUfunction kernel = nullptr;
  TUNEWRIGHT_CUDA(cuModuleGetFunction, &kernel, module.get(), name.c_str());
  return kernel;
}

CudaMemory allocate_device_memory(std::size_t bytes) {
  CUdeviceptr address = 0;
  TUNEWRIGHT_CUDA(cuMemAlloc, &address, bytes);
  return {reinterpret_cast<std::byte*>(address),
          [](std::byte* memory) { driver().cuMemFree(device_address(memory)); }};
}

CudaMemory allocate_mapped_memory(std::size_t bytes) {
  void* address = nullptr;
  TUNEWRIGHT_CUDA(cuMemHostAlloc, &address, bytes, CU_MEMHOSTALLOC_DEVICEMAP);
  return {static_cast<std::byte*>(address), [](std::byte* memory) {
            driver().cuCtxSynchronize();  // queued work may still use it
            driver().cuMemFreeHost(memory);
          }};
}

CudaContext::CudaContext(const std::string& uuid) : device_(find_cuda_device(uuid)) {
  TUNEWRIGHT_CUDA(cuDevicePrimaryCtxRetain, &context_, device_);
  TUNEWRIGHT_CUDA(cuCtxSetCurrent, context_);
  CUstream stream = nullptr;
  TUNEWRIGHT_CUDA(cuStreamCreate, &stream, CU_STREAM_DEFAULT);
  stream_.reset(stream);
}

CudaContext::~CudaContext() {
  stream_.reset();
  driver().cuDevicePrimaryCtxRelease(device_);
}

void CudaContext::synchronize() const { TUNEWRIGHT_CUDA(cuStreamSynchronize, stream()); }

bool CudaContext::reclaim_thread() const {
  CUcontext current = nullptr;
  TUNEWRIGHT_CUDA(cuCtxGetCurrent, &current);
  if (current == context_) return false;
  TUNEWRIGHT_CUDA(cuCtxSetCurrent, context_);
  return true;
}

}  // namespace tunewright::inline cuda_backend
