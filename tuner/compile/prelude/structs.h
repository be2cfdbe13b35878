// Fills a user's struct from the slots of its fields, so that only the compiler knows its layout.
#ifndef TUNEWRIGHT_PRELUDE
#include "tuner/compile/prelude/pointees.h"
#endif

#include <stddef.h>

#include <type_traits>

namespace tunewright_struct {

// A struct's own slot. A launcher passes its caller's struct here, and the tuner passes none.
struct Given {
  const void* address;
  size_t bytes;
};

// False if the caller's struct cannot be of this type.
template <class Struct>
bool start(Struct& whole, const void* slot) {
  static_assert(std::is_trivially_copyable_v<Struct>,
                "tunewright: a 'struct' must be trivially copyable, as a kernel's parameters are");
  const Given& given = *static_cast<const Given*>(slot);
  if (given.address == nullptr) return true;
  if (given.bytes == sizeof whole)
    __builtin_memcpy(static_cast<void*>(&whole), given.address, sizeof whole);
  return given.bytes == sizeof whole;
}

inline void set(const volatile void* member, const void* slot, size_t bytes) {
  __builtin_memcpy(const_cast<void*>(member), slot, bytes);
}

// A member's type without const and __restrict__. An array becomes a pointer.
template <class AnyType>
AnyType decayed(AnyType member);

// Whether a member can hold the address of a buffer. `Element` is void for one that has no type.
template <class Element, class Member, class Decayed>
constexpr bool points_to() {
  if constexpr (!std::is_pointer_v<Decayed> || std::is_array_v<Member>) {
    return false;
  } else {
    return std::is_void_v<Element> ||
           tunewright_pointee::kFits<Element, std::remove_pointer_t<Decayed>>;
  }
}

// Whether it is one such scalar, or a vector or an array of so many.
template <class Element, size_t kLanes, class Member, class Decayed>
constexpr bool holds() {
  return sizeof(Member) == kLanes * sizeof(Element) &&
         std::is_pointer_v<Decayed> == std::is_array_v<Member> &&
         tunewright_pointee::kFits<Element, std::remove_pointer_t<Decayed>>;
}

}  // namespace tunewright_struct
