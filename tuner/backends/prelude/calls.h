// Starts every generated file that has host code: calls a user's function with untyped arguments.
// C++17, since a spec may ask for it.
#include <stddef.h>
#include <stdint.h>

#include <type_traits>

namespace tunewright_call {

template <class Element>
struct Buffer {
  template <class Wanted>
  static constexpr bool can_point_to() {
    if constexpr (std::is_integral_v<Wanted>) {
      return sizeof(Wanted) == sizeof(Element) && !std::is_floating_point_v<Element>;
    } else {
      return !std::is_arithmetic_v<Wanted> || std::is_same_v<Element, std::remove_cv_t<Wanted>>;
    }
  }

  // Lets i64 data reach `long long*`, f16 data `uint16_t*`, and any data a vector type.
  template <class Wanted, std::enable_if_t<can_point_to<Wanted>(), int> = 0>
  operator Wanted*() const {
    return static_cast<Wanted*>(address);
  }

  void* address;
};

// Where an argument is. A list of these stands in for std::tuple, whose header takes longer to
// compile than a small kernel.
template <class T, int kIndex>
struct Slot {
  template <class Stream>
  static T& in(void** slots, Stream& /*stream*/) {
    return *static_cast<T*>(slots[kIndex]);
  }
};

struct StreamSlot {
  template <class Stream>
  static Stream& in(void** /*slots*/, Stream& stream) {
    return stream;
  }
};

template <class... Slots>
struct List {};

// A plain pointer, from which template arguments can be deduced.
template <class Element>
Element* typed(Buffer<Element>& buffer) {
  return static_cast<Element*>(buffer.address);
}

template <class T>
T& typed(T& scalar) {
  return scalar;
}

// What follows is instantiated for every variant, where std::apply and std::is_invocable would take
// longer to compile than a small kernel.
template <class Function, class... Arguments>
auto accepts(Function* function, Arguments&&... arguments)
    -> decltype((void)(*function)(arguments...), std::true_type());
std::false_type accepts(const void*, ...);

template <class Function, class... Arguments>
int status_of(Function function, Arguments&&... arguments) {
  if constexpr (std::is_void_v<decltype(function(arguments...))>) {
    function(arguments...);
    return 0;
  } else {
    return static_cast<int>(function(arguments...));
  }
}

// Uses the first list of arguments that the function accepts. If there is none, the compiler
// explains why for the last.
template <class Function, class Stream, class... Slots, class... Others>
int call(Function function, [[maybe_unused]] void** slots, [[maybe_unused]] Stream stream,
         List<Slots...> /*list*/, Others... others) {
  if constexpr (decltype(accepts(&function, typed(Slots::in(slots, stream))...))::value) {
    return status_of(function, typed(Slots::in(slots, stream))...);
  } else if constexpr (decltype(accepts(&function, Slots::in(slots, stream)...))::value) {
    return status_of(function, Slots::in(slots, stream)...);
  } else if constexpr (sizeof...(Others) == 0) {
    return status_of(function, typed(Slots::in(slots, stream))...);
  } else {
    return call(function, slots, stream, others...);
  }
}

}  // namespace tunewright_call

#ifndef __CUDACC__
// bf16 on the host, where compilers have no arithmetic type for it yet.
struct tunewright_bf16 {  // NOLINT(readability-identifier-naming): it stands beside _Float16
  tunewright_bf16() = default;

  tunewright_bf16(float value) {
    uint32_t wide = 0;
    __builtin_memcpy(&wide, &value, sizeof wide);
    const uint32_t rounded = (wide + 0x7fff + ((wide >> 16) & 1)) >> 16;
    bits = static_cast<uint16_t>(__builtin_isnan(value) ? (wide >> 16) | 0x40 : rounded);
  }

  operator float() const {
    const uint32_t wide = static_cast<uint32_t>(bits) << 16;
    float value = 0;
    __builtin_memcpy(&value, &wide, sizeof value);
    return value;
  }

  tunewright_bf16& operator+=(float other) { return *this = *this + other; }
  tunewright_bf16& operator-=(float other) { return *this = *this - other; }
  tunewright_bf16& operator*=(float other) { return *this = *this * other; }
  tunewright_bf16& operator/=(float other) { return *this = *this / other; }

  uint16_t bits;
};
#endif
