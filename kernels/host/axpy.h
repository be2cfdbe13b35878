// A single-threaded y = a * x + y on IEEE binary16 values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "axpy_f16c.h"
#include "bit_cast.h"
#include "cpu.h"
#include "half_conversion.h"

namespace tunewright::host {
namespace detail {

template <class Half>
void axpy_portable(Half* y, const Half* x, float a, std::size_t n) {
  for (std::size_t i = 0; i < n; ++i) {
    const std::uint16_t result = float_to_half(a * half_to_float(bit_cast<std::uint16_t>(x[i])) +
                                               half_to_float(bit_cast<std::uint16_t>(y[i])));
    std::memcpy(static_cast<void*>(y + i), &result, sizeof result);
  }
}

}  // namespace detail

// Sets y[i] = a * x[i] + y[i] for i in [0, n): computed in float, then rounded to the nearest half,
// ties to even. Every NaN result has the bits 0xffff. `x` may be `y`, but must not otherwise
// overlap it. `Half` is any 2-byte type that holds binary16 bits, such as _Float16 or uint16_t.
//
// Tuning parameters, none of which changes a bit of the result:
//   f16c            Uses F16C, AVX2 and FMA if the processor has them. The rest tune that path.
//   unroll          Vectors of 8 elements in each step.
//   streams         Parts of the arrays walked side by side. A hardware prefetcher stops at the
//                   end of each page, and the other streams keep memory busy meanwhile.
//   prefetch_bytes  How far ahead both arrays are prefetched; 0 leaves it to the hardware.
template <class Half, bool f16c = true, int unroll = 1, int streams = 1, int prefetch_bytes = 0>
void axpy(Half* y, const Half* x, Half a, std::int64_t n) {
  static_assert(sizeof(Half) == 2 && std::is_trivially_copyable_v<Half>,
                "Half must be a trivially copyable type of 2 bytes");
  static_assert(unroll >= 1 && unroll <= 16 && (unroll & (unroll - 1)) == 0,
                "unroll must be 1, 2, 4, 8 or 16");
  static_assert(streams >= 1, "streams must be at least 1");
  static_assert(prefetch_bytes >= 0, "prefetch_bytes must not be negative");

  if (n <= 0) return;
  const auto count = static_cast<std::size_t>(n);
  const float scale = detail::half_to_float(detail::bit_cast<std::uint16_t>(a));
  std::size_t done = 0;
#if TUNEWRIGHT_HOST_X86
  if constexpr (f16c) {
    if (detail::has_avx2_fma_f16c()) {
      done = detail::axpy_f16c<unroll, streams, prefetch_bytes>(y, x, scale, count);
    }
  }
#endif
  detail::axpy_portable(y + done, x + done, scale, count - done);
}

}  // namespace tunewright::host
