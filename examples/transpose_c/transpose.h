// Transposes an n by n matrix in square tiles, whose best side depends on the caches.
#pragma once

#include <stdint.h>

static inline void transpose(float* out, const float* in, int64_t n, int64_t tile) {
  for (int64_t top = 0; top < n; top += tile) {
    for (int64_t left = 0; left < n; left += tile) {
      for (int64_t row = top; row < top + tile && row < n; ++row) {
        for (int64_t column = left; column < left + tile && column < n; ++column) {
          out[column * n + row] = in[row * n + column];
        }
      }
    }
  }
}
