// Starts every generated file that has host code: calls a user's function with untyped arguments.
// C++17, since a spec may ask for it.
#include <stddef.h>
#include <stdint.h>

#include <type_traits>

#ifndef TUNEWRIGHT_PRELUDE
#include "tuner/compile/prelude/pointees.h"
#endif

namespace tunewright_call {

template <class Element>
struct Buffer {
  template <class Wanted>
  static constexpr bool can_point_to() {
    return tunewright_pointee::kFits<Element, Wanted>;
  }

  // Lets i64 data reach `long long*`, f16 data `uint16_t*`, and f32 data `float4*`.
  template <class Wanted, std::enable_if_t<can_point_to<Wanted>(), int> = 0>
  operator Wanted*() const {
    return static_cast<Wanted*>(address);
  }

  void* address;
};

// What a reference, a setup or a verifier is given: it may also become a std::span.
template <class Element>
struct HostBuffer : Buffer<Element> {
  template <class Span, class Wanted = typename Span::element_type,
            std::enable_if_t<Buffer<Element>::template can_point_to<Wanted>(), int> = 0>
  operator Span() const {
    return Span(static_cast<Wanted*>(this->address), count * sizeof(Element) / sizeof(Wanted));
  }

  size_t count;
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

template <class Element>
Element* typed(HostBuffer<Element>& buffer) {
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

template <class Function, class Stream = int, class... Slots>
constexpr bool takes(List<Slots...> /*list*/, [[maybe_unused]] Stream stream = {}) {
  constexpr Function* kFunction = nullptr;
  return decltype(accepts(kFunction, typed(Slots::in(nullptr, stream))...))::value ||
         decltype(accepts(kFunction, Slots::in(nullptr, stream)...))::value;
}

// Reaches only a parameter of that very type, or one whose type is deduced.
template <class T>
struct Exactly {
  template <class Wanted, std::enable_if_t<std::is_same_v<Wanted, T>, int> = 0>
  operator Wanted() const;
};

template <class Old, class New, class... Slots>
using Replaced = List<std::conditional_t<std::is_same_v<Slots, Old>, Slot<New, 0>, Slots>...>;

// Whether a floating scalar reaches an integer parameter. `Braced` makes the same call as
// `Function` with that argument in braces, where only an integer takes a bool and refuses a float.
template <class Function, class Braced, class Stream, class T, int kIndex, class... Slots>
constexpr bool truncates(Slot<T, kIndex> /*scalar*/, List<Slots...> /*list*/) {
  using Scalar = Slot<T, kIndex>;
  if constexpr (takes<Braced, Stream>(Replaced<Scalar, bool, Slots...>())) {
    if constexpr (!takes<Braced, Stream>(Replaced<Scalar, float, Slots...>())) {
      return !takes<Function, Stream>(Replaced<Scalar, Exactly<T>, Slots...>());
    }
  }
  return false;
}

template <class Text>
auto is_string(Text* text) -> decltype((void)text->append(""), std::true_type());
std::false_type is_string(const void*);

// Writes what the verifier has against the outputs, if anything, into the zeroed buffer at `slot`.
template <class Verifier>
void record_objection(Verifier verifier, void* slot) {
  using Result = decltype(verifier());
  const auto record = [slot](const char* text) {
    const auto& room = *static_cast<HostBuffer<char>*>(slot);
    if (text != nullptr) __builtin_strncpy(static_cast<char*>(room.address), text, room.count - 1);
  };
  if constexpr (std::is_same_v<Result, bool>) {
    if (!verifier()) record("the outputs are wrong");
  } else if constexpr (std::is_same_v<Result, const char*>) {
    record(verifier());
  } else if constexpr (decltype(is_string(std::add_pointer_t<Result>()))::value) {
    record(verifier().c_str());
  } else {
    static_assert(sizeof(Verifier) == 0,
                  "a verifier must return a bool that is true if the outputs are right, or a "
                  "std::string or const char* that says what is wrong and is else empty");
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
