#include <array>
#include <cstdio>
#include <cstdlib>

#include "tunings.hpp"

namespace smooth = tunewright::tunings::smooth;

int main(int argc, char** argv) {
  const int n = argc > 1 ? std::atoi(argv[1]) : 1 << 16;
  float *y = nullptr, *x = nullptr;
  if (cudaMallocManaged(reinterpret_cast<void**>(&y), sizeof(float) * (2 * n + 8)) != cudaSuccess) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(cudaGetLastError()));
    return 1;
  }
  x = y + n;
  for (int i = 0; i < n + 8; ++i) x[i] = 1;

  const std::array<float, 9> filter{1, 2, 3, 4, 5, 4, 3, 2, 1};
  smooth::set_filter(filter.data(), filter.size());
  const auto launched = smooth::launch({n}, y, x, n);

  const bool right =
      launched && cudaDeviceSynchronize() == cudaSuccess && y[0] == 25 && y[n - 1] == 25;
  std::printf("match %s, result %s\n", match_name(launched.match), right ? "right" : "wrong");
  cudaFree(y);
  return right ? 0 : 1;
}
