#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/system/cuda/execution_policy.h>
#include <thrust/transform.h>

#include <cub/device/device_reduce.cuh>

#include "bench/libraries/libraries.h"

namespace tunewright::bench {
namespace {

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
int thrust_axpy(Call& call) {
  T* const y = call.buffer<T>(0);
  const T* const x = call.buffer<T>(1);
  thrust::transform(thrust::cuda::par_nosync.on(call.stream), x, x + call.n, y, y,
                    MultiplyAdd<T>{call.a});
  return 0;
}

template <class From, class To>
int thrust_convert(Call& call) {
  const From* const x = call.buffer<From>(1);
  thrust::transform(thrust::cuda::par_nosync.on(call.stream), x, x + call.n, call.buffer<To>(0),
                    Convert<To>{});
  return 0;
}

// thrust::inner_product would also wait for the device, to return the sum to the host.
template <class T>
int cub_dot(Call& call) {
  const auto products =
      thrust::make_transform_iterator(thrust::counting_iterator<std::uint32_t>(0),
                                      ProductAt<T>{call.buffer<T>(1), call.buffer<T>(2)});
  return cub::DeviceReduce::Sum(call.scratch, call.scratch_bytes, products, call.buffer<float>(0),
                                static_cast<std::uint32_t>(call.n), call.stream);
}

template <KernelName kKernel, class Choose>
Launch launch_for(ScalarType type, const Choose& choose) {
  Launch launch;
  for_each_half_type<kKernel>([&]<class T>(std::type_identity<T>) {
    if (kTypeOf<T> == type) launch = choose(T{});
  });
  return launch;
}

}  // namespace

Contender library_axpy(ScalarType type) {
  return {"thrust", launch_for<"axpy">(type, []<class T>(T) { return &thrust_axpy<T>; })};
}

Contender library_dot(ScalarType type) {
  return {.name = "cub",
          .launch = launch_for<"dot">(type, []<class T>(T) { return &cub_dot<T>; }),
          .needs_scratch = true};
}

Contender library_from_f32(ScalarType type) {
  return {"thrust",
          launch_for<"from_f32">(type, []<class T>(T) { return &thrust_convert<float, T>; })};
}

Contender library_to_f32(ScalarType type) {
  return {"thrust",
          launch_for<"to_f32">(type, []<class T>(T) { return &thrust_convert<T, float>; })};
}

}  // namespace tunewright::bench
