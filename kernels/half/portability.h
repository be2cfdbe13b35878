// Decides where 16-bit floats exist, and includes the toolkit's headers there.
//
// TUNEWRIGHT_HAS_F16 (__half) and TUNEWRIGHT_HAS_BF16 (__nv_bfloat16) are each 0 or 1. Define
// either beforehand to overrule the decision.
//
// CUDA_VERSION alone cannot decide this: it says which cuda.h was included, not what the compiler
// can do with it. NVC++ has it without __CUDACC_VER_MAJOR__, and NVRTC has the reverse.
#pragma once

// The oldest architecture being built, or 0 where unknown. nvcc's sorted list comes first because
// it is the same in the host pass and every device pass, which must agree on what exists.
#define TUNEWRIGHT_FIRST_OF(first, ...) first
#define TUNEWRIGHT_EXPAND(tokens) tokens
#define TUNEWRIGHT_FIRST_IN(...) TUNEWRIGHT_EXPAND(TUNEWRIGHT_FIRST_OF(__VA_ARGS__, 0))
#if defined(__CUDA_ARCH_LIST__)
#define TUNEWRIGHT_OLDEST_ARCH TUNEWRIGHT_FIRST_IN(__CUDA_ARCH_LIST__)
#elif defined(__CUDA_ARCH__)
#define TUNEWRIGHT_OLDEST_ARCH __CUDA_ARCH__
#else
#define TUNEWRIGHT_OLDEST_ARCH 0
#endif
#define TUNEWRIGHT_TARGETS_BELOW(arch) \
  (TUNEWRIGHT_OLDEST_ARCH != 0 && TUNEWRIGHT_OLDEST_ARCH < (arch))

#ifndef TUNEWRIGHT_HAS_F16
#if defined(_NVHPC_CUDA) || (defined(__NVCOMPILER) && !defined(__NVCC__))
// NVC++ compiles host and device code in one pass, so no macro names the architecture.
#define TUNEWRIGHT_HAS_F16 0
#elif TUNEWRIGHT_TARGETS_BELOW(530)
#define TUNEWRIGHT_HAS_F16 0
#elif __has_include(<cuda_fp16.h>)
// nvcc, NVRTC and clang. A plain host compiler gets the types and their conversions.
#define TUNEWRIGHT_HAS_F16 1
#else
#define TUNEWRIGHT_HAS_F16 0
#endif
#endif

#ifndef TUNEWRIGHT_HAS_BF16
#if !TUNEWRIGHT_HAS_F16 || !__has_include(<cuda_bf16.h>)
#define TUNEWRIGHT_HAS_BF16 0
#elif TUNEWRIGHT_TARGETS_BELOW(800) && defined(__CUDACC_VER_MAJOR__) && \
    __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1202
// Before release 12.2 most of cuda_bf16.h needs sm_80.
#define TUNEWRIGHT_HAS_BF16 0
#else
#define TUNEWRIGHT_HAS_BF16 1
#endif
#endif

#if TUNEWRIGHT_HAS_F16
#include <cuda_fp16.h>
#endif
#if TUNEWRIGHT_HAS_BF16
#include <cuda_bf16.h>
#endif
