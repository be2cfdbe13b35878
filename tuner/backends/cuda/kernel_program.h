#pragma once

#include <memory>

#include "tuner/backends/device.h"
#include "tuner/devices/cuda_handles.h"

namespace tunewright {

// A kernel that the tuner launches itself, from NVRTC's cubin or nvcc's shared object.
std::unique_ptr<Program> load_kernel(const CudaContext& context, const Executable& code);

}  // namespace tunewright
