// What generated launchers share.
#ifndef TUNEWRIGHT_LAUNCHER_H
#define TUNEWRIGHT_LAUNCHER_H

#include <cstring>

#include "tuner/production/embedded/dispatch.h"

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
  Pointer(Given* pointer) : address(const_cast<std::remove_cv_t<Given>*>(pointer)) {}

  void* address = nullptr;
};

namespace detail {

// Calls a function with the arguments at `slots`, or gives the address of a kernel or constant.
using CompiledEntry = int(void** slots, void* stream_or_size);

}  // namespace detail
}  // namespace tunewright::tunings

#endif
