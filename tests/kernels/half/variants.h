// A sample of each half-precision kernel's space, behind plain function pointers. That keeps
// GoogleTest away from nvcc, which would parse it once for each architecture.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <string>
#include <vector>

namespace tunewright::test {

template <typename T>
struct HalfVariant {
  std::string name;
  std::int64_t tile;
  cudaError_t (*axpy)(T*, const T*, T, std::int64_t, cudaStream_t);
  cudaError_t (*bias_gelu)(T*, const T*, const T*, std::int64_t, std::int64_t, cudaStream_t);
  cudaError_t (*to_f32)(float*, const T*, std::int64_t, cudaStream_t);
  cudaError_t (*from_f32)(T*, const float*, std::int64_t, cudaStream_t);
  cudaError_t (*dot)(float*, const T*, const T*, std::int64_t, cudaStream_t);
};

// The first has the smallest tile, and a grid of one block a multiprocessor for dot.
template <typename T>
std::vector<HalfVariant<T>> half_variants();

// Walks n elements with for_each_packet, touching no data. Adds the number of elements visited to
// totals[0] and the sum of their indices to totals[1].
cudaError_t walk_indices(unsigned long long* totals, std::int64_t n, int head);

}  // namespace tunewright::test
