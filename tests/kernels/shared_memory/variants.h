// A sample of each shared-memory kernel's space, behind plain function pointers. That keeps
// GoogleTest away from nvcc, which would parse it once for each architecture.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>
#include <string>
#include <vector>

namespace tunewright::test {

template <typename T>
struct MatrixVariant {
  std::string name;
  cudaError_t (*launch)(T*, const T*, std::int64_t, std::int64_t, cudaStream_t);
};

template <typename T>
struct HistogramVariant {
  std::string name;
  cudaError_t (*launch)(std::uint64_t*, const T*, std::int64_t, int, cudaStream_t);
};

template <typename T>
std::vector<MatrixVariant<T>> softmax_variants();
template <typename T>
std::vector<MatrixVariant<T>> transpose_variants();
template <typename T>
std::vector<HistogramVariant<T>> histogram_variants();

// A kernel with known limits. It writes its static shared memory and the last byte of its dynamic
// shared memory, and reports the size of the latter.
using ProbeKernel = void (*)(int* dynamic_bytes);
constexpr int probe_static_bytes = 4096;
constexpr int probe_max_threads = 512;

// An opt-in lasts as long as the process, so a test that needs a kernel without one has its own.
ProbeKernel probe_kernel();
ProbeKernel probe_kernel_for_first_opt_in();
ProbeKernel probe_kernel_for_first_auto_block();

}  // namespace tunewright::test
