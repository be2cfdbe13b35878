// Instantiates the half-precision and shared-memory kernels for the types that exist. Compiled, not
// run: by each compiler in turn, and with 16-bit floats switched off.
#include "kernels/half/axpy.cuh"
#include "kernels/half/bias_gelu.cuh"
#include "kernels/half/convert.cuh"
#include "kernels/half/dot.cuh"
#include "kernels/shared_memory/histogram.cuh"
#include "kernels/shared_memory/softmax.cuh"
#include "kernels/shared_memory/transpose.cuh"

#ifdef EXPECTED_F16
static_assert(TUNEWRIGHT_HAS_F16 == EXPECTED_F16 && TUNEWRIGHT_HAS_BF16 == EXPECTED_BF16);
#endif

namespace tunewright {

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define INSTANTIATE_KERNELS(T)                                                                    \
  template __global__ void axpy_kernel<T, 64, 4, 1, false>(T*, const T*, T, long long);           \
  template __global__ void bias_gelu_kernel<T, 64, 4, 1, true>(T*, const T*, const T*, long long, \
                                                               long long);                        \
  template __global__ void to_f32_kernel<T, 64, 2, 1, false>(float*, const T*, long long);        \
  template __global__ void from_f32_kernel<T, 64, 2, 1, true>(T*, const float*, long long);       \
  template __global__ void dot_kernel<T, 64, 4, 1, false>(float*, const T*, const T*, long long); \
  template __global__ void softmax_kernel<T, 64, 64, false>(T*, const T*, long long, long long);  \
  template __global__ void transpose_kernel<T, 256, 32, 32, true, true>(T*, const T*, long long,  \
                                                                        long long)

// NOLINTEND(bugprone-macro-parentheses)

#if TUNEWRIGHT_HAS_F16
INSTANTIATE_KERNELS(__half);
#else
INSTANTIATE_KERNELS(float);
#endif
#if TUNEWRIGHT_HAS_BF16
INSTANTIATE_KERNELS(__nv_bfloat16);
#endif
template __global__ void histogram_kernel<int, 1, 8, false>(unsigned long long*, const int*,
                                                            long long, int);

}  // namespace tunewright
