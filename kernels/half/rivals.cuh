// What a user would call in place of the half-precision kernels. `bench` times these beside them.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/system/cuda/execution_policy.h>
#include <thrust/transform.h>

#include <cstdint>
#include <cub/device/device_reduce.cuh>

#include "../with_scratch.cuh"

namespace tunewright::rivals {

template <class T>
struct MultiplyAdd {
  __device__ T operator()(T x, T y) const {
    return static_cast<T>(a * static_cast<float>(x) + static_cast<float>(y));
  }

  float a;
};

template <class To>
struct Convert {
  template <class From>
  __device__ To operator()(From x) const {
    return static_cast<To>(x);
  }
};

template <class T>
struct ProductAt {
  __host__ __device__ float operator()(std::uint32_t i) const {
    return static_cast<float>(x[i]) * static_cast<float>(y[i]);
  }

  const T* x;
  const T* y;
};

template <class T>
void thrust_axpy(T* y, const T* x, T a, std::int64_t n, cudaStream_t stream) {
  thrust::transform(thrust::cuda::par_nosync.on(stream), x, x + n, y, y,
                    MultiplyAdd<T>{static_cast<float>(a)});
}

template <class To, class From>
void thrust_convert(To* y, const From* x, std::int64_t n, cudaStream_t stream) {
  thrust::transform(thrust::cuda::par_nosync.on(stream), x, x + n, y, Convert<To>{});
}

// thrust::inner_product would also wait for the device, to return the sum to the host.
template <class T>
cudaError_t cub_dot(float* result, const T* x, const T* y, std::int64_t n, cudaStream_t stream) {
  const auto products = thrust::make_transform_iterator(thrust::counting_iterator<std::uint32_t>(0),
                                                        ProductAt<T>{x, y});
  return with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::Sum(scratch, bytes, products, result, static_cast<std::uint32_t>(n),
                                  stream);
  });
}

}  // namespace tunewright::rivals
