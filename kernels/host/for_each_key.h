// The loop that every pass of the radix sort runs over its input.
#pragma once

#include <cstddef>

#include "cpu.h"

namespace tunewright::host::detail {

// Calls `visit` on each key in order. Unrolled by hand, so that a prefetch serves several keys.
template <int prefetch_bytes, class Key, class Visit>
void for_each_key(const Key* keys, std::size_t n, Visit visit) {
  constexpr std::size_t step = 4;
  const Key* const end = keys + n;
  for (const Key* const tail = end - n % step; keys != tail; keys += step) {
    if constexpr (prefetch_bytes > 0) prefetch(keys, prefetch_bytes);
    visit(keys[0]);
    visit(keys[1]);
    visit(keys[2]);
    visit(keys[3]);
  }
  for (; keys != end; ++keys) visit(*keys);
}

}  // namespace tunewright::host::detail
