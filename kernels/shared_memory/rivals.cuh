// What a user would call in place of the histogram kernel. `bench` times this beside it.
#pragma once

#include <cstdint>
#include <cub/device/device_histogram.cuh>

#include "../with_scratch.cuh"

namespace tunewright::rivals {

// The counters are as wide as the shipped kernel's, in the type that atomicAdd takes.
template <class T>
cudaError_t cub_histogram(std::uint64_t* counts, const T* samples, std::int64_t n, int bins,
                          cudaStream_t stream) {
  return with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, samples,
                                               reinterpret_cast<unsigned long long*>(counts),
                                               bins + 1, 0, bins, static_cast<int>(n), stream);
  });
}

}  // namespace tunewright::rivals
