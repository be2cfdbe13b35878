// A sound program. If it fails only under compute-sanitizer, that tool does not work here.
#include <cstdio>

__global__ void write_one(int* value) { *value = 1; }

int main() {
  int* on_device = nullptr;
  int value = 0;
  if (cudaMalloc(&on_device, sizeof value) == cudaSuccess) {
    write_one<<<1, 1>>>(on_device);
    cudaMemcpy(&value, on_device, sizeof value, cudaMemcpyDeviceToHost);
  }
  if (value == 1) return 0;
  std::fprintf(stderr, "the probe failed: %s\n", cudaGetErrorString(cudaGetLastError()));
  return 1;
}
