// What the kernels of a generated header share. Each such header holds a copy of this file.
#ifndef TUNEWRIGHT_HEADER_SUPPORT_H
#define TUNEWRIGHT_HEADER_SUPPORT_H

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "tuner/cache/device_model.h"

struct __half;         // NOLINT: CUDA's name
struct __nv_bfloat16;  // NOLINT: CUDA's name

namespace tunewright::tunings {

enum class Match {
  exact,         // tuned on this device model and workload
  nearest,       // on this model, for another workload
  architecture,  // on another model of this architecture
  none,          // no entry fits, so the baseline or the default was chosen
  unsupported,   // nothing is valid for this workload, and nothing was called
};

constexpr const char* match_name(Match match) {
  constexpr const char* kNames[] = {"exact", "nearest", "architecture", "none", "unsupported"};
  return kNames[static_cast<int>(match)];
}

// Stands for a configuration where the spec's baseline is to be called.
struct Baseline {};

namespace detail {

template <class T>
constexpr std::string_view integer_name() {
  constexpr std::string_view kNames[2][4] = {{"u8", "u16", "u32", "u64"},
                                             {"i8", "i16", "i32", "i64"}};
  return kNames[std::is_signed_v<T>][sizeof(T) == 8 ? 3 : sizeof(T) / 2];
}

template <class T>
constexpr bool is_f16() {
#if defined(__FLT16_MAX__) && !defined(__CUDACC__)
  if (std::is_same_v<T, _Float16>) return true;
#endif
  return std::is_same_v<T, __half>;
}

// A type's name in a spec. Any other class gives its own, as `static constexpr ... name`.
template <class T>
constexpr std::string_view name_of() {
  if constexpr (is_f16<T>()) {
    return "f16";
  } else if constexpr (std::is_same_v<T, __nv_bfloat16>) {
    return "bf16";
  } else if constexpr (std::is_floating_point_v<T>) {
    return sizeof(T) == 4 ? "f32" : "f64";
  } else if constexpr (std::is_integral_v<T>) {
    return std::is_same_v<T, bool> ? "bool" : integer_name<T>();
  } else {
    return T::name;
  }
}

// Expressions are evaluated in doubles, where an error is a NaN and fails every comparison.
inline constexpr double kError = std::numeric_limits<double>::quiet_NaN();

constexpr double value(double number) { return number; }
constexpr std::string_view value(std::string_view name) { return name; }
constexpr bool truth(double x) { return x < 0 || x > 0; }
constexpr bool truth(std::string_view name) { return !name.empty(); }
constexpr double both(double a, double b) { return truth(a) ? b : a; }
constexpr double either(double a, double b) { return truth(a) ? a : b; }

template <class A, class B>
constexpr bool equal(A a, B b) {
  if constexpr (std::is_arithmetic_v<A> == std::is_arithmetic_v<B>) {
    return value(a) == value(b);
  } else {
    return false;
  }
}

template <class A, class... Items>
constexpr bool is_in(A a, Items... items) {
  return (equal(a, items) || ...);
}

constexpr std::int64_t whole(double x) {
  return x > -0x1p63 && x < 0x1p63 ? static_cast<std::int64_t>(x) : 0;
}
constexpr double call_int(double x) {
  return x > -0x1p52 && x < 0x1p52 ? static_cast<double>(whole(x)) : x;
}
constexpr double call_floor(double x) { return call_int(x) > x ? call_int(x) - 1 : call_int(x); }
constexpr double call_ceil(double x) { return -call_floor(-x); }
constexpr double call_float(double x) { return x; }
constexpr double call_abs(double x) { return x < 0 ? -x : x; }
constexpr double divide(double a, double b) { return b == 0 ? kError : a / b; }
constexpr double floor_divide(double a, double b) { return call_floor(divide(a, b)); }
constexpr double modulo(double a, double b) { return a - floor_divide(a, b) * b; }
constexpr double call_ceil_div(double a, double b) { return call_ceil(divide(a, b)); }
constexpr double call_round_up(double a, double b) { return call_ceil_div(a, b) * b; }
inline double call_round(double x) { return std::nearbyint(x); }
inline double call_log2(double x) { return x > 0 ? std::log2(x) : kError; }
inline double call_sqrt(double x) { return std::sqrt(x); }

constexpr double power(double base, double exponent) {
  if (exponent < 0 || exponent > 64 || call_int(exponent) != exponent)
    return std::pow(base, exponent);
  return exponent == 0 ? 1 : base * power(base, exponent - 1);
}

constexpr double call_pow(double base, double exponent) { return power(base, exponent); }

template <class... Rest>
constexpr double call_min(double first, Rest... rest) {
  ((first = rest < first ? rest : first), ...);
  return first;
}

template <class... Rest>
constexpr double call_max(double first, Rest... rest) {
  return -call_min(-first, -value(rest)...);
}

constexpr double call_sizeof(std::string_view type) {
  switch (type.empty() ? 0 : type.back()) {
    case '6': return 2;
    case '2': return 4;
    case '4': return 8;
    default: return 1;
  }
}

// The product of these over the axes orders entries as the sum of |log ratio| does.
constexpr double ratio(double a, double b) {
  if (a == b) return 1;
  if (a * b <= 0) return 0x1p70 * (1 + call_abs(a - b));
  return call_max(a / b, b / a);
}

template <std::size_t kCount>
int position_of(const DeviceModel& device, const std::array<DeviceModel, kCount>& devices) {
  for (const DeviceModel& other : devices) {
    if (other == device) return static_cast<int>(&other - devices.data());
  }
  return -1;
}

// The best entry offered so far.
class Choice {
 public:
  explicit Choice(const DeviceModel& device) : device_(device) {}

  void offer(int variant, const DeviceModel& tuned_on, double distance, bool exact_only) {
    if ((exact_only && distance != 1) || tuned_on.architecture != device_.architecture) return;
    const Rank rank{!(tuned_on == device_),
                    ratio(static_cast<double>(tuned_on.multiprocessors),
                          static_cast<double>(device_.multiprocessors)),
                    distance};
    if (variant_ >= 0 && !(rank < rank_)) return;
    variant_ = variant;
    rank_ = rank;
  }

  int variant() const { return variant_; }

  Match match() const {
    if (std::get<0>(rank_)) return Match::architecture;
    return std::get<2>(rank_) == 1 ? Match::exact : Match::nearest;
  }

 private:
  using Rank = std::tuple<bool, double, double>;

  const DeviceModel& device_;
  int variant_ = -1;
  Rank rank_;
};

}  // namespace detail
}  // namespace tunewright::tunings

#endif
