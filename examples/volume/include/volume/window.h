// Maps the densities of a CT volume to grey levels, as a viewer's window control does.
#pragma once

#include <cuda_runtime.h>

namespace volume {

struct WindowParams {
  const float* densities;
  float* greys;
  uint3 size;
  float level, span;  // the density that is middle grey, and the range from black to white
};

// Both buffers are in the device's memory. False if it could not be launched.
bool apply_window(const WindowParams& params, cudaStream_t stream);

}  // namespace volume
