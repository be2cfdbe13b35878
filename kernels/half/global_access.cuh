// Loads and stores of global memory that are exactly one instruction.
//
// They are PTX because nvcc has split plain 16-byte stores into four, and clang lacks __ldcs and
// its kin. `Streaming` tells the caches to evict the data first.
#pragma once

// `before` and `after` are the instruction's text on either side of its cache policy.
#define TUNEWRIGHT_ACCESS(before, after, ...)                  \
  if constexpr (Streaming) {                                   \
    asm volatile(before ".cs" after : __VA_ARGS__ : "memory"); \
  } else {                                                     \
    asm volatile(before after : __VA_ARGS__ : "memory");       \
  }

namespace tunewright::detail {

template <int Bytes, bool Streaming>
struct GlobalAccess;

// One or two bytes: only the lone elements at an array's edges, which need no policy.
template <typename Small>
struct SmallAccess {
  using Bits = Small;
  static __device__ Bits load(const void* source) { return *static_cast<const Bits*>(source); }
  static __device__ void store(void* target, Bits bits) { *static_cast<Bits*>(target) = bits; }
};

template <bool Streaming>
struct GlobalAccess<1, Streaming> : SmallAccess<unsigned char> {};

template <bool Streaming>
struct GlobalAccess<2, Streaming> : SmallAccess<unsigned short> {};

template <bool Streaming>
struct GlobalAccess<4, Streaming> {
  using Bits = unsigned;
  static __device__ Bits load(const void* source) {
    Bits bits;
    TUNEWRIGHT_ACCESS("ld.global", ".u32 %0, [%1];", "=r"(bits) : "l"(source))
    return bits;
  }
  static __device__ void store(void* target, Bits bits) {
    TUNEWRIGHT_ACCESS("st.global", ".u32 [%0], %1;", : "l"(target), "r"(bits))
  }
};

template <bool Streaming>
struct GlobalAccess<8, Streaming> {
  using Bits = uint2;
  static __device__ Bits load(const void* source) {
    Bits bits;
    TUNEWRIGHT_ACCESS("ld.global", ".v2.u32 {%0, %1}, [%2];", "=r"(bits.x),
                      "=r"(bits.y) : "l"(source))
    return bits;
  }
  static __device__ void store(void* target, Bits bits) {
    TUNEWRIGHT_ACCESS("st.global", ".v2.u32 [%0], {%1, %2};", : "l"(target), "r"(bits.x),
                      "r"(bits.y))
  }
};

template <bool Streaming>
struct GlobalAccess<16, Streaming> {
  using Bits = uint4;
  static __device__ Bits load(const void* source) {
    Bits bits;
    TUNEWRIGHT_ACCESS("ld.global", ".v4.u32 {%0, %1, %2, %3}, [%4];", "=r"(bits.x), "=r"(bits.y),
                      "=r"(bits.z), "=r"(bits.w) : "l"(source))
    return bits;
  }
  static __device__ void store(void* target, Bits bits) {
    TUNEWRIGHT_ACCESS("st.global", ".v4.u32 [%0], {%1, %2, %3, %4};", : "l"(target), "r"(bits.x),
                      "r"(bits.y), "r"(bits.z), "r"(bits.w))
  }
};

}  // namespace tunewright::detail

#undef TUNEWRIGHT_ACCESS
