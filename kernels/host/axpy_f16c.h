// The x86 path of axpy. Call it only if has_avx2_fma_f16c().
#pragma once

#include "cpu.h"

#if TUNEWRIGHT_HOST_X86

#include <immintrin.h>

#include <algorithm>
#include <cstddef>

namespace tunewright::host::detail {

inline constexpr std::size_t halves_per_vector = 8;

[[gnu::target("avx2,fma,f16c")]] inline void axpy_vector(void* y, const void* x, __m256 a) {
  const __m256 xs = _mm256_cvtph_ps(_mm_loadu_si128(static_cast<const __m128i*>(x)));
  const __m256 ys = _mm256_cvtph_ps(_mm_loadu_si128(static_cast<const __m128i*>(y)));
  // A product of two halves is exact in a float, so fusing changes no result.
  const __m256 sum = _mm256_fmadd_ps(a, xs, ys);
  // Setting all bits of a NaN makes it convert to half_nan.
  const __m256 result = _mm256_or_ps(sum, _mm256_cmp_ps(sum, sum, _CMP_UNORD_Q));
  _mm_storeu_si128(static_cast<__m128i*>(y), _mm256_cvtps_ph(result, _MM_FROUND_TO_NEAREST_INT));
}

// Does every whole vector, and returns how many elements that was.
template <int unroll, int streams, int prefetch_bytes, class Half>
[[gnu::target("avx2,fma,f16c")]] std::size_t axpy_f16c(Half* y, const Half* x, float a,
                                                       std::size_t n) {
  constexpr std::size_t step = unroll * halves_per_vector;
  constexpr std::size_t halves_per_line = cache_line_bytes / sizeof(Half);
  const __m256 as = _mm256_set1_ps(a);

  // Streams a power of two apart would compete for the same cache sets. Shortening them to an odd
  // number of lines (or steps, if those are longer) staggers them.
  constexpr std::size_t unit = std::max(step, halves_per_line);
  std::size_t units = n / streams / unit;
  if (streams > 1 && units % 2 == 0 && units > 0) --units;
  const std::size_t stream_length = units * unit;

  for (std::size_t i = 0; i < stream_length; i += step) {
    for (std::size_t stream = 0; stream < streams; ++stream) {
      const std::size_t first = stream * stream_length + i;
#pragma GCC unroll 16
      for (std::size_t j = 0; j < step; j += halves_per_vector) {
        if (prefetch_bytes > 0 && j % halves_per_line == 0) {
          prefetch(x + first + j, prefetch_bytes);
          prefetch(y + first + j, prefetch_bytes);
        }
        axpy_vector(y + first + j, x + first + j, as);
      }
    }
  }

  std::size_t done = streams * stream_length;
  for (; n - done >= halves_per_vector; done += halves_per_vector) {
    axpy_vector(y + done, x + done, as);
  }
  return done;
}

}  // namespace tunewright::host::detail

#endif
