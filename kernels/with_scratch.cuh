#pragma once

#include <cuda_runtime.h>

#include <cstddef>

namespace tunewright::rivals {

// Calls a CUB algorithm with temporary storage that is kept from one call to the next, as a program
// would keep it. So only a call that needs more than any before it allocates.
template <class Algorithm>
cudaError_t with_scratch(Algorithm algorithm) {
  static void* scratch = nullptr;
  static std::size_t capacity = 0;
  std::size_t bytes = 0;
  if (const cudaError_t status = algorithm(nullptr, bytes)) return status;
  if (bytes > capacity) {
    cudaFree(scratch);
    scratch = nullptr;
    capacity = 0;
    if (const cudaError_t status = cudaMalloc(&scratch, bytes)) return status;
    capacity = bytes;
  }
  return algorithm(scratch, bytes);
}

}  // namespace tunewright::rivals
