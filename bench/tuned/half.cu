#include "bench/libraries/libraries.h"
#include "bench/tuned/contenders.h"
#include "bench/tuned/cuda_context.cuh"
#include "kernels/half/axpy.cuh"
#include "kernels/half/bias_gelu.cuh"
#include "kernels/half/convert.cuh"
#include "kernels/half/dot.cuh"

namespace tunewright::bench {
namespace {

template <class C>
std::string tile_parameters() {
  return TUNEWRIGHT_PARAMETER(C, block) + TUNEWRIGHT_PARAMETER(C, width) +
         TUNEWRIGHT_PARAMETER(C, unroll) + TUNEWRIGHT_PARAMETER(C, streaming);
}

template <class T>
void add_axpy(Suite& suite) {
  const auto compile = []<class C>(C) -> Variant {
    return {tile_parameters<C>(), [](Call& call) {
              return axpy<C>(call.buffer<T>(0), call.buffer<T>(1), static_cast<T>(call.a), call.n,
                             call.stream);
            }};
  };
  const auto dispatch = [&](const Scalars& s, auto use) {
    return tunings::axpy::dispatch<T>(suite.device, {s.n}, use);
  };
  add_contests<tunings::axpy::Default<T>>(suite, axpy_problems(kTypeOf<T>), compile, dispatch,
                                          {library_axpy(kTypeOf<T>)});
}

template <class T>
void add_bias_gelu(Suite& suite) {
  const auto compile = []<class C>(C) -> Variant {
    return {tile_parameters<C>(), [](Call& call) {
              return bias_gelu<C>(call.buffer<T>(0), call.buffer<T>(1), call.buffer<T>(2),
                                  call.rows, call.columns, call.stream);
            }};
  };
  const auto dispatch = [&](const Scalars& s, auto use) {
    return tunings::bias_gelu::dispatch<T>(suite.device, {s.rows, s.columns}, use);
  };
  add_contests<tunings::bias_gelu::Default<T>>(suite, bias_gelu_problems(kTypeOf<T>), compile,
                                               dispatch);
}

template <class T>
void add_dot(Suite& suite) {
  const auto compile = []<class C>(C) -> Variant {
    return {tile_parameters<C>() + TUNEWRIGHT_PARAMETER(C, blocks_per_sm), [](Call& call) {
              return dot<C>(call.buffer<float>(0), call.buffer<T>(1), call.buffer<T>(2), call.n,
                            call.stream);
            }};
  };
  const auto dispatch = [&](const Scalars& s, auto use) {
    return tunings::dot::dispatch<T>(suite.device, {s.n}, use);
  };
  add_contests<tunings::dot::Default<T>>(suite, dot_problems(kTypeOf<T>), compile, dispatch,
                                         {library_dot(kTypeOf<T>)});
}

template <class T>
void add_from_f32(Suite& suite) {
  const auto compile = []<class C>(C) -> Variant {
    return {tile_parameters<C>(), [](Call& call) {
              return from_f32<C>(call.buffer<T>(0), call.buffer<float>(1), call.n, call.stream);
            }};
  };
  const auto dispatch = [&](const Scalars& s, auto use) {
    return tunings::from_f32::dispatch<T>(suite.device, {s.n}, use);
  };
  add_contests<tunings::from_f32::Default<T>>(suite, from_f32_problems(kTypeOf<T>), compile,
                                              dispatch, {library_from_f32(kTypeOf<T>)});
}

template <class T>
void add_to_f32(Suite& suite) {
  const auto compile = []<class C>(C) -> Variant {
    return {tile_parameters<C>(), [](Call& call) {
              return to_f32<C>(call.buffer<float>(0), call.buffer<T>(1), call.n, call.stream);
            }};
  };
  const auto dispatch = [&](const Scalars& s, auto use) {
    return tunings::to_f32::dispatch<T>(suite.device, {s.n}, use);
  };
  add_contests<tunings::to_f32::Default<T>>(suite, to_f32_problems(kTypeOf<T>), compile, dispatch,
                                            {library_to_f32(kTypeOf<T>)});
}

const Registration registration("cuda", [](Suite& suite) {
  for_each_half_type<"axpy">([&]<class T>(std::type_identity<T>) { add_axpy<T>(suite); });
  for_each_half_type<"bias_gelu">([&]<class T>(std::type_identity<T>) { add_bias_gelu<T>(suite); });
  for_each_half_type<"dot">([&]<class T>(std::type_identity<T>) { add_dot<T>(suite); });
  for_each_half_type<"from_f32">([&]<class T>(std::type_identity<T>) { add_from_f32<T>(suite); });
  for_each_half_type<"to_f32">([&]<class T>(std::type_identity<T>) { add_to_f32<T>(suite); });
});

}  // namespace
}  // namespace tunewright::bench
