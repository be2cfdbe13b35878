// Fills and compares buffers where they lie. Any grid serves any size.
#include "tuner/judge/element.h"

using namespace tunewright;

namespace {

__device__ std::uint64_t first_index() {
  return std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

__device__ std::uint64_t stride() { return std::uint64_t{gridDim.x} * blockDim.x; }

__device__ unsigned long long* for_atomics(std::uint64_t* counter) {
  return reinterpret_cast<unsigned long long*>(counter);
}

}  // namespace

extern "C" __global__ void tunewright_fill(void* buffer, std::uint64_t count, Pattern pattern) {
  for (std::uint64_t i = first_index(); i < count; i += stride()) {
    store_element(buffer, i, pattern.encoding.bytes, element_of(pattern, i));
  }
}

// Sixteen bytes at a time where both are aligned, looking at the elements only where the bytes
// differ.
extern "C" __global__ void tunewright_compare(const void* actual, const void* expected,
                                              std::uint64_t count, Encoding encoding,
                                              Tolerance tolerance, Mismatches* result) {
  const std::uint64_t packet = sizeof(uint4) / encoding.bytes;
  const bool is_aligned =
      (reinterpret_cast<std::uintptr_t>(actual) | reinterpret_cast<std::uintptr_t>(expected)) %
          16 ==
      0;
  Mismatches own;
  for (std::uint64_t p = first_index(); p * packet < count; p += stride()) {
    if (is_aligned && (p + 1) * packet <= count) {
      const uint4 a = static_cast<const uint4*>(actual)[p],
                  e = static_cast<const uint4*>(expected)[p];
      if (((a.x ^ e.x) | (a.y ^ e.y) | (a.z ^ e.z) | (a.w ^ e.w)) == 0) continue;
    }
    for (std::uint64_t i = p * packet; i < (p + 1) * packet && i < count; ++i) {
      if (matches_at(actual, expected, i, encoding, tolerance)) continue;
      if (own.count++ == 0) own.first = i;
    }
  }
  if (own.count == 0) return;
  atomicAdd(for_atomics(&result->count), own.count);
  atomicMin(for_atomics(&result->first), own.first);
}

// Doubles that are not negative are ordered as their bits are.
extern "C" __global__ void tunewright_magnitude(const void* buffer, std::uint64_t count,
                                                Encoding encoding, std::uint64_t* largest_bits) {
  double largest = 0;
  for (std::uint64_t i = first_index(); i < count; i += stride()) {
    largest = fmax(largest, finite_magnitude(load_element(buffer, i, encoding.bytes), encoding));
  }
  atomicMax(for_atomics(largest_bits), same_bits<std::uint64_t>(largest));
}
