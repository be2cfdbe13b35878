// What generated launchers share.
#ifndef TUNEWRIGHT_LAUNCHER_H
#define TUNEWRIGHT_LAUNCHER_H

#include <cstring>

#include "tuner/cache/embedded/dispatch.h"

namespace tunewright::tunings {

struct [[nodiscard]] Launched {
  Match match;
  int status;  // a cudaError_t, or what the function returned; -1 where the workload is unsupported

  explicit operator bool() const { return status == 0; }
};

// Takes a pointer to Element, to another integer of its size, to a vector type or to void.
template <class Element>
struct Pointer {
  template <class Given>
  static constexpr bool can_stand_in() {
    if constexpr (std::is_const_v<Given> && !std::is_const_v<Element>) {
      return false;
    } else if constexpr (std::is_void_v<Element> || !std::is_arithmetic_v<Given>) {
      return true;
    } else {
      return std::is_same_v<const Given, const Element> ||
             (std::is_integral_v<Given> && !std::is_floating_point_v<Element> &&
              sizeof(Given) == sizeof(Element));
    }
  }

  Pointer(std::nullptr_t) {}

  template <class Given, std::enable_if_t<can_stand_in<Given>(), int> = 0>
  Pointer(Given* pointer, std::size_t size = SIZE_MAX)
      : address(const_cast<std::remove_cv_t<Given>*>(pointer)), bytes(size) {}

  void* address = nullptr;
  std::size_t bytes = SIZE_MAX;  // if the caller gives them, too few are refused
};

// Takes a vector, a complex number or an array that has so many elements of this size.
template <std::size_t kLanes, class Element>
struct Lanes {
  Lanes() = default;

  template <class Given, std::enable_if_t<sizeof(Given) == kLanes * sizeof(Element) &&
                                              (std::is_class_v<Given> || std::is_array_v<Given>),
                                          int> = 0>
  Lanes(const Given& given) {
    std::memcpy(static_cast<void*>(values), &given, sizeof given);
  }

  alignas(16) Element values[kLanes]{};
};

namespace detail {

template <class Wanted, class... Given>
inline constexpr bool kStartsWith = false;
template <class Wanted, class First, class... Rest>
inline constexpr bool kStartsWith<Wanted, First, Rest...> =
    std::is_same_v<Wanted, std::decay_t<First>>;

// The caller's struct. A variant copies it, and then sets the fields that the spec lists.
struct GivenStruct {
  const void* address;
  std::size_t bytes;
};

// The grid, the block and the shared bytes. It is not `known` if one of them is out of range.
inline Launch launch_of(const Scalars<7>& values) {
  LaunchNumbers numbers;
  numbers.known = true;
  for (std::size_t i = 0; i != values.size(); ++i) {
    const Scalar value = scalar::whole(values[i]);
    numbers.set(
        i, value.ok() && value.integer() >= 0 && value.integer() <= INT32_MAX ? value : kUnknown);
  }
  return numbers.launch();
}

// Calls a function with the arguments at `slots`, or gives the address of a kernel or constant.
using CompiledEntry = int(void** slots, void* stream_or_size);

inline Launched refuse(const char* reason) {
  last_refusal() = reason;
  return {Match::unsupported, -1};
}

// Whether an argument has the value that the spec gives it for the workload.
template <class T>
bool agrees(T argument, Scalar value) {
  if constexpr (std::is_integral_v<T>) {
    value = scalar::whole(value);
    return value.ok() && Scalar::of(argument).integer() == value.integer() &&
           (std::is_signed_v<T> || value.integer() >= 0);
  } else {
    return value.ok() && argument == value.as<T>();
  }
}

inline bool holds(std::size_t bytes, Scalar needed) {
  needed = scalar::whole(needed);
  return needed.ok() && needed.integer() >= 0 &&
         bytes >= static_cast<std::size_t>(needed.integer());
}

inline bool is_aligned(const void* pointer, std::size_t bytes) {
  return reinterpret_cast<std::uintptr_t>(pointer) % bytes == 0;
}

}  // namespace detail
}  // namespace tunewright::tunings

#endif
