#include "bench/libraries/libraries.h"
#include "bench/tuned/contenders.h"
#include "bench/tuned/cuda_context.cuh"
#include "kernels/shared_memory/histogram.cuh"
#include "kernels/shared_memory/softmax.cuh"
#include "kernels/shared_memory/transpose.cuh"

namespace tunewright::bench {
namespace {

template <class T>
void add_histogram(Suite& suite) {
  const auto compile = []<class C>(C) -> Variant {
    return {TUNEWRIGHT_PARAMETER(C, unroll) + TUNEWRIGHT_PARAMETER(C, warps_per_copy) +
                TUNEWRIGHT_PARAMETER(C, streaming) + TUNEWRIGHT_PARAMETER(C, blocks_per_sm),
            [](Call& call) {
              return histogram<C>(call.buffer<std::uint64_t>(0), call.buffer<T>(1), call.n,
                                  call.bins, call.stream);
            }};
  };
  const auto dispatch = [&](const Scalars& s, auto use) {
    return tunings::histogram::dispatch<T>(suite.device, {s.n, s.bins}, use);
  };
  add_contests<tunings::histogram::Default<T>>(suite, histogram_problems(kTypeOf<T>), compile,
                                               dispatch, {library_histogram(kTypeOf<T>)});
}

template <class T>
void add_softmax(Suite& suite) {
  const auto compile = []<class C>(C) -> Variant {
    return {TUNEWRIGHT_PARAMETER(C, block) + TUNEWRIGHT_PARAMETER(C, threads_per_row) +
                TUNEWRIGHT_PARAMETER(C, streaming),
            [](Call& call) {
              return softmax<C>(call.buffer<T>(0), call.buffer<T>(1), call.rows, call.columns,
                                call.stream);
            }};
  };
  const auto dispatch = [&](const Scalars& s, auto use) {
    return tunings::softmax::dispatch<T>(suite.device, {s.rows, s.columns}, use);
  };
  add_contests<tunings::softmax::Default<T>>(suite, softmax_problems(kTypeOf<T>), compile,
                                             dispatch);
}

template <class T>
void add_transpose(Suite& suite) {
  const auto compile = []<class C>(C) -> Variant {
    return {TUNEWRIGHT_PARAMETER(C, block) + TUNEWRIGHT_PARAMETER(C, tile_rows) +
                TUNEWRIGHT_PARAMETER(C, tile_columns) + TUNEWRIGHT_PARAMETER(C, output_order) +
                TUNEWRIGHT_PARAMETER(C, streaming),
            [](Call& call) {
              return transpose<C>(call.buffer<T>(0), call.buffer<T>(1), call.rows, call.columns,
                                  call.stream);
            }};
  };
  const auto dispatch = [&](const Scalars& s, auto use) {
    return tunings::transpose::dispatch<T>(suite.device, {s.rows, s.columns}, use);
  };
  add_contests<tunings::transpose::Default<T>>(suite, transpose_problems(kTypeOf<T>), compile,
                                               dispatch);
}

const Registration registration("cuda", [](Suite& suite) {
  for_each_sample_type([&]<class T>(std::type_identity<T>) { add_histogram<T>(suite); });
  for_each_type<"softmax", __half, __nv_bfloat16, float>(
      [&]<class T>(std::type_identity<T>) { add_softmax<T>(suite); });
  for_each_type<"transpose", __half, __nv_bfloat16, float, double>(
      [&]<class T>(std::type_identity<T>) { add_transpose<T>(suite); });
});

}  // namespace
}  // namespace tunewright::bench
