// The narrow floats that the host's compilers have no types for yet.
#ifndef TUNEWRIGHT_PRELUDE
#include "tuner/compile/prelude/pointees.h"
#endif

#include <stdint.h>

#ifndef __CUDACC__
struct tunewright_bf16 {  // NOLINT(readability-identifier-naming): it stands beside _Float16
  tunewright_bf16() = default;

  tunewright_bf16(float value) {
    uint32_t wide = 0;
    __builtin_memcpy(&wide, &value, sizeof wide);
    const uint32_t rounded = (wide + 0x7fff + ((wide >> 16) & 1)) >> 16;
    bits = static_cast<uint16_t>(__builtin_isnan(value) ? (wide >> 16) | 0x40 : rounded);
  }

  operator float() const {
    const uint32_t wide = static_cast<uint32_t>(bits) << 16;
    float value = 0;
    __builtin_memcpy(&value, &wide, sizeof value);
    return value;
  }

  tunewright_bf16& operator+=(float other) { return *this = *this + other; }
  tunewright_bf16& operator-=(float other) { return *this = *this - other; }
  tunewright_bf16& operator*=(float other) { return *this = *this * other; }
  tunewright_bf16& operator/=(float other) { return *this = *this / other; }

  uint16_t bits;
};

// e4m3 or e5m2. As on CUDA, a value that is too large becomes the largest finite one.
template <int kFractionBits>
struct tunewright_fp8 {  // NOLINT(readability-identifier-naming): it stands beside _Float16
  static constexpr int kBias = (1 << (6 - kFractionBits)) - 1;
  static constexpr int kLargest = kFractionBits == 3 ? 0x7e : 0x7b;

  tunewright_fp8() = default;

  tunewright_fp8(float value) : bits(0x7f) {
    if (__builtin_isnan(value)) return;
    const float size = __builtin_fminf(__builtin_fabsf(value), 0x1p17F);
    const int exponent = __builtin_ilogbf(__builtin_fmaxf(size, __builtin_ldexpf(1, 1 - kBias)));
    const int code =
        ((exponent + kBias - 1) << kFractionBits) +
        static_cast<int>(__builtin_rintf(__builtin_ldexpf(size, kFractionBits - exponent)));
    bits = static_cast<uint8_t>((code < kLargest ? code : kLargest) |
                                (__builtin_signbit(value) ? 0x80 : 0));
  }

  operator float() const {
    const int code = bits & 0x7f, exponent = code >> kFractionBits;
    const int steps = exponent == 0 ? code : code - ((exponent - 1) << kFractionBits);
    float size = __builtin_ldexpf(static_cast<float>(steps),
                                  (exponent == 0 ? 1 : exponent) - kBias - kFractionBits);
    if (code > kLargest) size = code == 0x7c ? __builtin_inff() : __builtin_nanf("");
    return bits >= 0x80 ? -size : size;
  }

  uint8_t bits;
};
#endif
