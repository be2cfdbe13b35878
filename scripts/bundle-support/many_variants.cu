// Trivial variants, each with a kernel of its own.
#include <cuda_runtime.h>

template <int id>
__global__ void add_one_kernel(int* y, int given_id) {
  y[threadIdx.x] += 1 + id - given_id;
}

template <int id>
void add_one(int* y, cudaStream_t stream) {
  add_one_kernel<id><<<1, 32, 0, stream>>>(y, id);
}
