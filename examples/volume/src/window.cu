#include "grey.cuh"
#include "volume/log.h"
#include "volume/window.h"

namespace volume {

template <int kItems = 1>
__global__ void window(WindowParams params) {
  const unsigned voxels = params.size.x * params.size.y * params.size.z;
  const unsigned first = blockIdx.x * blockDim.x * kItems + threadIdx.x;
  for (int item = 0; item < kItems; ++item) {
    const unsigned i = first + item * blockDim.x;
    if (i < voxels)
      params.greys[i] = to_grey(0.5f + (params.densities[i] - params.level) / params.span);
  }
}

bool apply_window(const WindowParams& params, cudaStream_t stream) {
  const unsigned voxels = params.size.x * params.size.y * params.size.z;
  window<<<(voxels + 255) / 256, 256, 0, stream>>>(params);
  const bool launched = cudaGetLastError() == cudaSuccess;
  if (!launched) log_error("the window could not be applied");
  return launched;
}

}  // namespace volume
