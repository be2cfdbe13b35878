// What a user would call in place of the shipped CUDA kernels. They are compiled apart from the
// tunings, so that new winners do not rebuild them.
#pragma once

#include <cstdint>
#include <vector>

#include "bench/contender.h"
#include "bench/selection.h"

namespace tunewright::bench {

// The types that both the tuned entries and the libraries are compiled for.

template <KernelName kKernel, class Visit>
void for_each_half_type(const Visit& visit) {
  for_each_type<kKernel, __half, __nv_bfloat16>(visit);
}

template <class Visit>
void for_each_sample_type(const Visit& visit) {
  for_each_type<"histogram", std::uint8_t, std::uint16_t, std::int32_t>(visit);
}

template <class Visit>
void for_each_key_type(const Visit& visit) {
  for_each_type<"radix_sort_keys", std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t,
                std::int32_t, std::int64_t, __half, __nv_bfloat16, float, double>(visit);
}

// Calls `visit` with a key type and a value type.
template <class Visit>
void for_each_pair_type(const Visit& visit) {
  for_each_type<"radix_sort_pairs", std::uint32_t, std::uint64_t, __half, float>(
      [&]<class Key>(std::type_identity<Key> key) {
        visit(key, std::type_identity<std::uint32_t>{});
        if constexpr (std::is_integral_v<Key>) visit(key, std::type_identity<std::uint64_t>{});
      });
}

// Stock CUB, which is the specs' baseline, comes first.
std::vector<Contender> library_key_sorts(ScalarType key);
std::vector<Contender> library_pair_sorts(ScalarType key, ScalarType value);

Contender library_axpy(ScalarType type);
Contender library_dot(ScalarType type);
Contender library_from_f32(ScalarType type);
Contender library_to_f32(ScalarType type);

Contender library_histogram(ScalarType type);

}  // namespace tunewright::bench
