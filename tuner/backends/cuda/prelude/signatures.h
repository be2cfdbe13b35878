// Starts every generated file that has a kernel. The driver copies a kernel's arguments as bytes,
// so a wrong type would go unseen without these checks. NVRTC has no standard headers.

#ifndef TUNEWRIGHT_PRELUDE
#include "tuner/compile/prelude/pointees.h"
#endif

namespace tunewright_signature {

template <class AnyType>
struct Plain {
  static constexpr bool kPointer = false;
  static constexpr bool kFloat = false;
};

template <class AnyType>
struct Plain<AnyType*> {
  static constexpr bool kPointer = true;
  static constexpr bool kFloat = false;
};

template <>
struct Plain<float> {
  static constexpr bool kPointer = false;
  static constexpr bool kFloat = true;
};

template <>
struct Plain<double> : Plain<float> {};

template <class Given, class Taken>
constexpr bool kAlike =
    sizeof(Given) == sizeof(Taken) && Plain<Given>::kPointer == Plain<Taken>::kPointer &&
    Plain<Given>::kFloat == Plain<Taken>::kFloat;

// Of a kernel's parameter that is given as a vector of this element.
template <class Element, int kLanes>
struct Vector {};

template <class Element, int kLanes, class Taken>
constexpr bool kAlike<Vector<Element, kLanes>, Taken> =
    sizeof(Taken) == kLanes * sizeof(Element) && !Plain<Taken>::kPointer &&
    tunewright_pointee::kFits<Element, Taken>;

template <class Element, class Pointee>
constexpr bool kAlike<Element*, Pointee*> = tunewright_pointee::kFits<Element, Pointee>;

template <class Pointee>
constexpr bool kAlike<void*, Pointee*> = true;

template <class... Taken>
struct Parameters {
  static constexpr int kCount = 0;

  template <int kIndex, class Given>
  static constexpr bool kAccepts = true;
};

template <class First, class... Rest>
struct Parameters<First, Rest...> {
  static constexpr int kCount = 1 + sizeof...(Rest);

  template <int kIndex, class Given>
  static constexpr bool kAccepts =
      kIndex == 0 ? kAlike<Given, First>
                  : Parameters<Rest...>::template kAccepts<kIndex - 1, Given>;
};

// The second argument puts the call off until a failure is no error, and can be given our words.
template <class... Taken>
Parameters<Taken...> parameters_of(void (*kernel)(Taken...), int later);

// Of a name that stands for several kernels, or for none.
struct Unknown : Parameters<> {
  static constexpr int kCount = -1;
};

}  // namespace tunewright_signature
