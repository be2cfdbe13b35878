// Which kernels and types are compiled in.
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

#include "tuner/expression/scalar_type.h"
#include "tuner/production/embedded/configuration_types.h"

// Words such as "axpy" and "radix_sort_keys/u32", between commas. With none, everything is built.
#ifndef TUNEWRIGHT_BENCH_ONLY
#define TUNEWRIGHT_BENCH_ONLY ""
#endif

namespace tunewright::bench {

template <class T>
inline constexpr ScalarType kTypeOf = *find_scalar_type(tunings::detail::name_of<T>());

constexpr bool is_selected(std::string_view words, std::string_view kernel, ScalarType type) {
  const std::size_t comma = words.find(',');
  const std::string_view word = words.substr(0, comma);
  const std::size_t slash = word.find('/');
  if (word.substr(0, slash) == kernel &&
      (slash == std::string_view::npos || word.substr(slash + 1) == info(type).name)) {
    return true;
  }
  return comma != std::string_view::npos && is_selected(words.substr(comma + 1), kernel, type);
}

// A name that can be a template argument.
struct KernelName {
  template <std::size_t kSize>
  constexpr KernelName(const char (&name)[kSize]) {
    std::string_view(name).copy(text, kSize);
  }

  char text[32]{};
};

template <KernelName kKernel, class T>
constexpr bool kIsBuilt = sizeof(TUNEWRIGHT_BENCH_ONLY) == 1 ||
                          is_selected(TUNEWRIGHT_BENCH_ONLY, kKernel.text, kTypeOf<T>);

// Calls `visit(std::type_identity<T>{})` for each selected type, and compiles it for no other.
template <KernelName kKernel, class T, class... Rest, class Visit>
void for_each_type(const Visit& visit) {
  if constexpr (kIsBuilt<kKernel, T>) visit(std::type_identity<T>{});
  if constexpr (sizeof...(Rest) > 0) for_each_type<kKernel, Rest...>(visit);
}

}  // namespace tunewright::bench
