#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define TUNEWRIGHT_ANYWHERE __host__ __device__ inline
#else
#define TUNEWRIGHT_ANYWHERE [[gnu::always_inline]] inline
#endif

namespace tunewright::inline judge {

// The `index`th number of a stream (SplitMix64), the same on every device and standard library.
TUNEWRIGHT_ANYWHERE std::uint64_t random_bits(std::uint64_t stream, std::uint64_t index) {
  std::uint64_t bits = stream * 0xd1342543de82ef95 + (index + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

}  // namespace tunewright::inline judge
