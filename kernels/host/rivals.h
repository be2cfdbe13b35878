// What a user would call in place of the host kernels. `bench` times these beside them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace tunewright::rivals {

// `keys` starts as a copy of the input.
template <class T>
void std_sort(void* scratch, std::size_t& scratch_bytes, const T* /*input*/, T* keys,
              std::int64_t count) {
  if (scratch == nullptr) {
    scratch_bytes = 1;
  } else {
    std::sort(keys, keys + count);
  }
}

}  // namespace tunewright::rivals
