// Starts every generated file that has host code: calls a user's function with untyped arguments.
// C++17, since a spec may ask for it.
#include <stddef.h>
#include <stdint.h>

#include <type_traits>

#ifndef TUNEWRIGHT_PRELUDE
#include "tuner/compile/prelude/pointees.h"
#endif

namespace tunewright_call {

// `Whole` is the vector type, in a buffer of vectors.
template <class Element, class Whole = Element>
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
template <class Element, class Whole = Element>
struct HostBuffer : Buffer<Element, Whole> {
  template <class Span, class Wanted = typename Span::element_type,
            std::enable_if_t<Buffer<Element>::template can_point_to<Wanted>(), int> = 0>
  operator Span() const {
    return Span(static_cast<Wanted*>(this->address), count * sizeof(Element) / sizeof(Wanted));
  }

  size_t count;
};

// A buffer of 16-bit or 8-bit floats, which may also be taken as `float*`. The function then works
// on a wide copy, and what it changed there is rounded back after the call.
template <class Element, class Whole>
class Widened : public HostBuffer<Element, Whole> {
 public:
  explicit Widened(const HostBuffer<Element, Whole>& buffer) : HostBuffer<Element, Whole>(buffer) {}
  Widened(const Widened&) = delete;
  Widened& operator=(const Widened&) = delete;

  ~Widened() {
    for (size_t i = 0; wide_ != nullptr && i < this->count; ++i) {
      const auto before = static_cast<float>(narrow()[i]);
      if (bits_of(before) != bits_of(wide_[i])) narrow()[i] = static_cast<Element>(wide_[i]);
    }
    delete[] wide_;
  }

  template <class Wanted, std::enable_if_t<std::is_same_v<const Wanted, const float> ||
                                               Buffer<Element>::template can_point_to<Wanted>(),
                                           int> = 0>
  operator Wanted*() const {
    if constexpr (std::is_same_v<const Wanted, const float>) {
      wide_ = new float[this->count];
      for (size_t i = 0; i < this->count; ++i) wide_[i] = static_cast<float>(narrow()[i]);
      return wide_;
    } else {
      return static_cast<Wanted*>(this->address);
    }
  }

 private:
  Element* narrow() const { return static_cast<Element*>(this->address); }

  static uint32_t bits_of(float value) {
    uint32_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits;
  }

  mutable float* wide_ = nullptr;
};

// A vector or a complex number by value. It may also become the user's own type of that layout.
template <class Element, class Whole>
struct Vector {
  template <class Wanted,
            std::enable_if_t<std::is_class_v<Wanted> && std::is_trivially_copyable_v<Wanted> &&
                                 sizeof(Wanted) == sizeof(Whole) &&
                                 tunewright_pointee::kFits<Element, Wanted>,
                             int> = 0>
  operator Wanted() const {
    Wanted wanted{};
    __builtin_memcpy(static_cast<void*>(&wanted), &whole, sizeof wanted);
    return wanted;
  }

  Whole whole;
};

// Where an argument is. A list of these stands in for std::tuple, whose header takes longer to
// compile than a small kernel.
template <class AnyType, int kIndex>
struct Slot {
  template <class Stream>
  static AnyType& in(void** slots, Stream& /*stream*/) {
    return *static_cast<AnyType*>(slots[kIndex]);
  }
};

template <class Element, class Whole, int kIndex>
struct WidenedSlot {
  template <class Stream>
  static Widened<Element, Whole> in(void** slots, Stream& /*stream*/) {
    return Widened<Element, Whole>(*static_cast<HostBuffer<Element, Whole>*>(slots[kIndex]));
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
template <class Element, class Whole>
Whole* typed(Buffer<Element, Whole>& buffer) {
  return static_cast<Whole*>(buffer.address);
}

template <class Element, class Whole>
Whole* typed(HostBuffer<Element, Whole>& buffer) {
  return static_cast<Whole*>(buffer.address);
}

template <class Element, class Whole>
Whole* typed(Widened<Element, Whole>&& buffer) {
  return static_cast<Whole*>(buffer.address);
}

template <class Element, class Whole>
Whole& typed(Vector<Element, Whole>& vector) {
  return vector.whole;
}

template <class AnyType>
AnyType& typed(AnyType& scalar) {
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
template <class AnyType>
struct Exactly {
  template <class Wanted, std::enable_if_t<std::is_same_v<Wanted, AnyType>, int> = 0>
  operator Wanted() const;
};

template <class Old, class New, class... Slots>
using Replaced = List<std::conditional_t<std::is_same_v<Slots, Old>, Slot<New, 0>, Slots>...>;

// Whether a floating scalar reaches an integer parameter. `Braced` makes the same call as
// `Function` with that argument in braces, where only an integer takes a bool and refuses a float.
template <class Function, class Braced, class Stream, class AnyType, int kIndex, class... Slots>
constexpr bool truncates(Slot<AnyType, kIndex> /*scalar*/, List<Slots...> /*list*/) {
  using Scalar = Slot<AnyType, kIndex>;
  if constexpr (takes<Braced, Stream>(Replaced<Scalar, bool, Slots...>())) {
    if constexpr (!takes<Braced, Stream>(Replaced<Scalar, float, Slots...>())) {
      return !takes<Function, Stream>(Replaced<Scalar, Exactly<AnyType>, Slots...>());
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
    static_assert(
        sizeof(Verifier) == 0,
        "tunewright: a verifier must return a bool that is true if the outputs are right, or a "
        "std::string or const char* that says what is wrong and is else empty");
  }
}

}  // namespace tunewright_call
