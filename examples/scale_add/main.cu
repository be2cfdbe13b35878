#include <cstdio>
#include <cstdlib>

#include "scale_add.cu"
#include "tunings.hpp"

namespace tunings = tunewright::tunings;

template <class T>
tunings::Match tuned_scale_add(T* y, const T* x, T a, long long n) {
  return tunings::scale_add::dispatch<T>({n}, [&](auto winner, const auto& found) {
    using Winner = decltype(winner);
    scale_add<T, Winner::items><<<found.launch().grid, found.launch().block>>>(y, x, a, n);
    std::printf("launched block=%d items=%d\n", Winner::block, Winner::items);
  });
}

int main(int argc, char** argv) {
  const long long n = argc > 1 ? std::atoll(argv[1]) : 1 << 16;
  float* y = nullptr;
  if (const cudaError_t error = cudaMallocManaged(&y, 2 * n * sizeof(float))) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
    return 1;
  }
  for (long long i = 0; i < 2 * n; ++i) y[i] = 1;

  const tunings::Match match = tuned_scale_add(y, y + n, 2.0F, n);
  const bool right = cudaDeviceSynchronize() == cudaSuccess && y[0] == 3 && y[n - 1] == 3;
  std::printf("match %s, result %s\n", match_name(match), right ? "right" : "wrong");
  cudaFree(y);
  return right ? 0 : 1;
}
