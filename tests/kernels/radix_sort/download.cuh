// Reads a device vector back. Apart from sort_check.cuh because Thrust is slow to compile.
#pragma once

#include <thrust/device_vector.h>

#include <vector>

#include "tests/kernels/gpu_test.cuh"

namespace tunewright::test {

template <class T>
std::vector<T> download(const thrust::device_vector<T>& vector) {
  throw_on_error(cudaDeviceSynchronize(), "waiting for the sort");
  std::vector<T> copy(vector.size());
  thrust::copy(vector.begin(), vector.end(), copy.begin());
  return copy;
}

}  // namespace tunewright::test
