// What the host kernels must compute, written as plainly as possible.
#pragma once

#include <algorithm>
#include <cstdint>

namespace tunewright::host {

// As with std::sort, keys must not be NaN, and -0 and +0 come in either order.
template <class Key>
void reference_sort(const Key* in, Key* out, std::int64_t n) {
  std::copy(in, in + n, out);
  std::sort(out, out + n);
}

// `Half` must convert to and from float by value, as _Float16 does.
template <class Half>
void reference_axpy(Half* y, const Half* x, Half a, std::int64_t n) {
  for (std::int64_t i = 0; i < n; ++i) {
    y[i] = static_cast<Half>(static_cast<float>(a) * static_cast<float>(x[i]) +
                             static_cast<float>(y[i]));
  }
}

}  // namespace tunewright::host
