// Decides whether cub_internals.cuh knows the CUB that is being compiled against.
#pragma once

#include <cub/version.cuh>

#if CUB_VERSION >= 200300 && CUB_VERSION < 300600
#define TUNEWRIGHT_KNOWS_CUB 1
#else
#define TUNEWRIGHT_KNOWS_CUB 0
// The tuner defines this macro. It would otherwise time stock CUB under the name of every policy.
#ifdef TUNEWRIGHT_TUNING
// clang-format off
#error The radix sort can be tuned on CCCL 2.3 to 3.5 only, and nvcc found another version.
#error To get 3.5: pip install --no-deps --target cccl nvidia-cuda-cccl==13.3.5.0.6
#error To use it: export NVCC_PREPEND_FLAGS=-I$PWD/cccl/nvidia/cu13/include/cccl
// clang-format on
#else
#pragma message( \
    "Tunewright knows CCCL 2.3 to 3.5 only: every radix sort policy will call stock CUB")
#endif
#endif
