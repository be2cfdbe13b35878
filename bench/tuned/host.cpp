#include <algorithm>

#include "bench/tuned/contenders.h"
#include "kernels/host/axpy.h"
#include "kernels/host/radix_sort.h"

namespace tunewright::bench {
namespace {

template <class T>
Contender standard_sort() {
  const auto sort = [](Call& call) {
    std::sort(call.buffer<T>(1), call.buffer<T>(1) + call.n);
    return 0;
  };
  return {.name = "std_sort", .launch = sort, .in_place = true};
}

template <class T>
void add_sort(Suite& suite) {
  const auto compile = []<class C>(C) -> Variant {
    return {TUNEWRIGHT_PARAMETER(C, bits) + TUNEWRIGHT_PARAMETER(C, buffer_bytes) +
                TUNEWRIGHT_PARAMETER(C, streaming) + TUNEWRIGHT_PARAMETER(C, prefetch_bytes) +
                TUNEWRIGHT_PARAMETER(C, prefetch_output),
            [](Call& call) {
              return host::radix_sort<T, C::bits, C::buffer_bytes, C::streaming, C::prefetch_bytes,
                                      C::prefetch_output>(
                  call.scratch, call.scratch_bytes, call.buffer<T>(0), call.buffer<T>(1), call.n);
            },
            /*needs_scratch=*/true};
  };
  const auto dispatch = [&](const Scalars& s, auto use) {
    return tunings::host_sort::dispatch<T>(suite.device, {s.n}, use);
  };
  add_contests<tunings::host_sort::Default<T>>(suite, host_sort_problems(kTypeOf<T>), compile,
                                               dispatch, {standard_sort<T>()});
}

template <class T>
void add_axpy(Suite& suite) {
  const auto compile = []<class C>(C) -> Variant {
    return {TUNEWRIGHT_PARAMETER(C, f16c) + TUNEWRIGHT_PARAMETER(C, unroll) +
                TUNEWRIGHT_PARAMETER(C, streams) + TUNEWRIGHT_PARAMETER(C, prefetch_bytes),
            [](Call& call) {
              host::axpy<T, C::f16c, C::unroll, C::streams, C::prefetch_bytes>(
                  call.buffer<T>(0), call.buffer<T>(1), static_cast<T>(call.a), call.n);
              return 0;
            }};
  };
  const auto dispatch = [&](const Scalars& s, auto use) {
    return tunings::host_axpy::dispatch<T>(suite.device, {s.n}, use);
  };
  add_contests<tunings::host_axpy::Default<T>>(suite, host_axpy_problems(kTypeOf<T>), compile,
                                               dispatch);
}

const Registration registration("host", [](Suite& suite) {
  for_each_type<"host_sort", std::uint32_t, std::uint64_t>(
      [&]<class T>(std::type_identity<T>) { add_sort<T>(suite); });
  for_each_type<"host_axpy", _Float16>([&]<class T>(std::type_identity<T>) { add_axpy<T>(suite); });
});

}  // namespace
}  // namespace tunewright::bench
