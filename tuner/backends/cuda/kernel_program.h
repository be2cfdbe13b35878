#pragma once

#include <memory>

#include "tuner/backends/cuda/cuda_handles.h"
#include "tuner/device/device.h"

namespace tunewright::inline cuda_backend {

// A kernel that the tuner launches itself, from NVRTC's cubin or nvcc's shared object.
std::unique_ptr<Program> load_kernel(const CudaContext& context, const Executable& code);

}  // namespace tunewright::inline cuda_backend
