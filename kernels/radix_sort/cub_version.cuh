// Decides whether cub_adapter.cuh knows the CUB that is being compiled against.
#pragma once

#include <cub/version.cuh>

#if CUB_VERSION >= 300000 && CUB_VERSION < 300300
#define TUNEWRIGHT_KNOWS_CUB 1
#else
#define TUNEWRIGHT_KNOWS_CUB 0
#pragma message( \
    "Tunewright knows CCCL 3.0 to 3.2 only: every radix sort policy will call stock CUB")
#endif
