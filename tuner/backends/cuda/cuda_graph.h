#pragma once

#include <functional>

#include "tuner/backends/cuda/cuda_handles.h"

namespace tunewright::inline cuda_backend {

// Device::record_graph(), by stream capture in CUDA's strictest mode, which is also PyTorch's
// default.
std::function<void()> capture_graph(const CudaContext& context, const std::function<void()>& work);

}  // namespace tunewright::inline cuda_backend
