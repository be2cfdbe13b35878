#include <cub/device/device_histogram.cuh>

#include "bench/libraries/libraries.h"

namespace tunewright::bench {
namespace {

// The counters are as wide as the shipped kernel's, in the type that atomicAdd takes.
template <class T>
int cub_histogram(Call& call) {
  return cub::DeviceHistogram::HistogramEven(call.scratch, call.scratch_bytes, call.buffer<T>(1),
                                             call.buffer<unsigned long long>(0), call.bins + 1, 0,
                                             call.bins, static_cast<int>(call.n), call.stream);
}

}  // namespace

Contender library_histogram(ScalarType type) {
  Contender contender{.name = "cub", .needs_scratch = true};
  for_each_sample_type([&]<class T>(std::type_identity<T>) {
    if (kTypeOf<T> == type) contender.launch = cub_histogram<T>;
  });
  return contender;
}

}  // namespace tunewright::bench
