// What the host kernels need from the processor, with a fallback for each where it is missing.
// They are written for GCC and Clang.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#if defined(__x86_64__)
#define TUNEWRIGHT_HOST_X86 1
#include <cpuid.h>
#include <emmintrin.h>
#else
#define TUNEWRIGHT_HOST_X86 0
#endif

namespace tunewright::host::detail {

inline constexpr std::size_t cache_line_bytes = 64;

// The address may lie past the end of an array, so it is formed as an integer. It never faults.
inline void prefetch(const void* base, std::size_t bytes_ahead) {
  __builtin_prefetch(
      reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(base) + bytes_ahead));
}

// Copies aligned cache lines past the caches, which saves reading the destination first.
template <std::size_t bytes>
void stream_lines(void* to, const void* from) {
  static_assert(bytes % cache_line_bytes == 0);
#if TUNEWRIGHT_HOST_X86
  for (std::size_t i = 0; i < bytes / sizeof(__m128i); ++i) {
    _mm_stream_si128(static_cast<__m128i*>(to) + i,
                     _mm_load_si128(static_cast<const __m128i*>(from) + i));
  }
#else
  std::memcpy(to, from, bytes);
#endif
}

// Streamed lines are weakly ordered: without this, another thread could miss them.
inline void finish_streaming() {
#if TUNEWRIGHT_HOST_X86
  _mm_sfence();
#endif
}

#if TUNEWRIGHT_HOST_X86
inline bool has_avx2_fma_f16c() {
  // Asked once, as CPUID traps in a virtual machine. Older compilers have no builtin for F16C.
  static const bool supported = [] {
    __builtin_cpu_init();
    unsigned eax = 0;
    unsigned ebx = 0;
    unsigned ecx = 0;
    unsigned edx = 0;
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           __get_cpuid(1, &eax, &ebx, &ecx, &edx) != 0 && (ecx & bit_F16C) != 0;
  }();
  return supported;
}
#endif

}  // namespace tunewright::host::detail
