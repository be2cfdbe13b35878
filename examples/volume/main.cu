#include <cmath>
#include <cstdio>

#include "volume/window.h"

int main() {
  const uint3 size{16, 12, 10};
  const unsigned voxels = size.x * size.y * size.z;
  float *densities = nullptr, *greys = nullptr;
  cudaMallocManaged(&densities, voxels * sizeof(float));
  cudaMallocManaged(&greys, voxels * sizeof(float));
  for (unsigned i = 0; i < voxels; ++i) densities[i] = static_cast<float>(i % 400) - 160;

  // The usual window for soft tissue.
  if (!volume::apply_window({densities, greys, size, 40, 400}, nullptr)) return 1;
  bool right = cudaDeviceSynchronize() == cudaSuccess;
  for (unsigned i = 0; right && i < voxels; ++i)
    right = std::fabs(greys[i] - 255 * static_cast<float>(i % 400) / 400) < 0.01f;
  std::printf("result %s\n", right ? "right" : "wrong");
  return right ? 0 : 1;
}
