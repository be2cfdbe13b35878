// The sorts as their specs call them. A wider count would select other kernels than were timed.
#pragma once

#include <cstdint>

#include "bench/contender.h"
#include "kernels/radix_sort/radix_sort.cuh"

namespace tunewright::bench {

template <class Policy, class Key>
int launch_sort_keys(Call& call) {
  return sort_keys<Policy>(call.scratch, call.scratch_bytes, call.buffer<Key>(0),
                           call.buffer<Key>(1), static_cast<std::uint32_t>(call.n), 0,
                           8 * sizeof(Key), call.stream);
}

template <class Policy, class Key, class Value>
int launch_sort_pairs(Call& call) {
  return sort_pairs<Policy>(call.scratch, call.scratch_bytes, call.buffer<Key>(0),
                            call.buffer<Key>(1), call.buffer<Value>(2), call.buffer<Value>(3),
                            static_cast<std::uint32_t>(call.n), 0, 8 * sizeof(Key), call.stream);
}

}  // namespace tunewright::bench
