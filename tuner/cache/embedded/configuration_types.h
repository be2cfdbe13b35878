// A configuration as a type whose structure holds its values, which thus survive in symbol names.
#ifndef TUNEWRIGHT_CONFIGURATION_TYPES_H
#define TUNEWRIGHT_CONFIGURATION_TYPES_H

#include <utility>

#include "tuner/expression/scalar.h"

struct __half;         // NOLINT: CUDA's name
struct __nv_bfloat16;  // NOLINT: CUDA's name
struct __nv_fp8_e4m3;  // NOLINT: CUDA's name
struct __nv_fp8_e5m2;  // NOLINT: CUDA's name

namespace tunewright::tunings {

// Stands for a configuration where the spec's baseline is to be called.
struct Baseline {};

// The first field, so that no other struct is taken for a configuration.
struct Sentinel {
  char mark;
};

// Zero, or false. Each value has just one field, so equal configurations are the same type.
struct Zero {};

template <std::int64_t kValue>
struct Integer {
  static_assert(kValue != 0, "zero is the field Zero");
  char mark;
};

// kOdd * 2**kExponent
template <std::int64_t kOdd, int kExponent>
struct Real {
  char mark;
};

template <char... kLetters>
struct Name {
  static constexpr char kText[] = {kLetters..., '\0'};
  char mark;
};

template <class First, class... Rest>
struct Fields {
  First first;
  Fields<Rest...> rest;
};

template <class Last>
struct Fields<Last> {
  Last first;
};

constexpr int decode(Zero) { return 0; }

template <std::int64_t kValue>
constexpr auto decode(Integer<kValue>) {
  return std::conditional_t<kValue >= INT32_MIN && kValue <= INT32_MAX, int, std::int64_t>{kValue};
}

template <std::int64_t kOdd, int kExponent>
constexpr double decode(Real<kOdd, kExponent>) {
  auto value = static_cast<double>(kOdd);
  for (int i = 0; i != kExponent; i += kExponent > 0 ? 1 : -1) value *= kExponent > 0 ? 2 : 0.5;
  return value;
}

template <char... kLetters>
constexpr std::string_view decode(Name<kLetters...>) {
  return Name<kLetters...>::kText;
}

namespace detail {

constexpr std::pair<std::int64_t, int> odd_times_power_of_two(double x) {
  int exponent = 0;
  while (!scalar::whole(Scalar::of(x)).ok()) {
    const bool large = x >= 0x1p62 || x <= -0x1p62;
    x *= large ? 0.5 : 2;
    exponent += large ? 1 : -1;
  }
  auto odd = static_cast<std::int64_t>(x);
  for (; odd != 0 && odd % 2 == 0; odd /= 2) ++exponent;
  return {odd, exponent};
}

template <class Holder, std::size_t kIndex, std::size_t... kAt>
Name<Holder::kValues[kIndex].text()[kAt]...> name_field(std::index_sequence<kAt...>);

template <class Holder, std::size_t kIndex>
auto field_of() {
  constexpr Scalar kValue = Holder::kValues[kIndex];
  static_assert(kValue.ok(), "the spec's default cannot be evaluated for these template arguments");
  if constexpr (kValue.is_name()) {
    return decltype(name_field<Holder, kIndex>(
        std::make_index_sequence<std::string_view(kValue.text()).size()>())){};
  } else if constexpr (kValue.is_real()) {
    constexpr auto kParts = odd_times_power_of_two(kValue.real());
    return Real<kParts.first, kParts.second>{};
  } else if constexpr (kValue.holds()) {
    return Integer<kValue.integer()>{};
  } else {
    return Zero{};
  }
}

template <class Holder, std::size_t... kIndex>
Fields<Sentinel, decltype(field_of<Holder, kIndex>())...> fields_of(std::index_sequence<kIndex...>);

// The fields for `Holder::kValues`, an array of scalars.
template <class Holder>
using Encoded = decltype(fields_of<Holder>(std::make_index_sequence<Holder::kValues.size()>()));

template <class T>
constexpr bool is_f16() {
#if defined(__FLT16_MAX__) && !defined(__CUDACC__)
  if (std::is_same_v<T, _Float16>) return true;
#endif
  return std::is_same_v<T, __half>;
}

// Of a vector such as float4. It is 0 for a class that has a name of its own, and -2 for a complex
// number.
template <class T>
constexpr auto lanes_of(int, int, int, int) -> decltype((void)T::name, 0) {
  return 0;
}
template <class T>
constexpr auto lanes_of(int, int, int, long) -> decltype((void)&T::w, 0) {
  return 4;
}
template <class T>
constexpr auto lanes_of(int, int, long, long) -> decltype((void)&T::z, 0) {
  return 3;
}
template <class T>
constexpr auto lanes_of(int, long, long, long) -> decltype((void)&T::y, 0) {
  return 2;
}
template <class T>
constexpr auto lanes_of(long, long, long, long) -> decltype((void)T().imag(), 0) {
  return -2;
}

template <class Given, class T = std::remove_cv_t<Given>>
constexpr const char* name_of();

template <class T, std::size_t... kAt>
constexpr const char* vector_name(std::index_sequence<kAt...>) {
  return Name<name_of<decltype(T::x)>()[kAt]..., 'x',
              static_cast<char>('0' + lanes_of<T>(0, 0, 0, 0))>::kText;
}

// A type's name in a spec. Any other class gives its own, as `static constexpr const char* name`.
template <class Given, class T>
constexpr const char* name_of() {
  if constexpr (is_f16<T>()) {
    return "f16";
  } else if constexpr (std::is_same_v<T, __nv_bfloat16>) {
    return "bf16";
  } else if constexpr (std::is_same_v<T, __nv_fp8_e4m3>) {
    return "e4m3";
  } else if constexpr (std::is_same_v<T, __nv_fp8_e5m2>) {
    return "e5m2";
  } else if constexpr (std::is_floating_point_v<T>) {
    return sizeof(T) == 4 ? "f32" : "f64";
  } else if constexpr (std::is_integral_v<T>) {
    constexpr const char* kNames[2][4] = {{"u8", "u16", "u32", "u64"}, {"i8", "i16", "i32", "i64"}};
    return std::is_same_v<T, bool>
               ? "bool"
               : kNames[std::is_signed_v<T>][sizeof(T) == 8 ? 3 : sizeof(T) / 2];
  } else if constexpr (lanes_of<T>(0, 0, 0, 0) < 0) {
    return sizeof(T) == 8 ? "c64" : "c128";
  } else if constexpr (lanes_of<T>(0, 0, 0, 0) > 0) {
    return vector_name<T>(
        std::make_index_sequence<std::string_view(name_of<decltype(T::x)>()).size()>());
  } else {
    return T::name;
  }
}

}  // namespace detail
}  // namespace tunewright::tunings

#endif
