// A function of tunewright::scalar, to be called or to be named in generated code.
#pragma once

#include <string_view>

#include "tuner/expression/scalar.h"
#include "tuner/expression/value.h"

namespace tunewright {

struct Operation {
  std::string_view name;
  int arity;
  Scalar (*apply)(Scalar, Scalar, Scalar);  // ignores the operands past its arity

  template <auto kFunction>
  static constexpr Operation of(std::string_view name) {
    if constexpr (std::is_invocable_v<decltype(kFunction), Scalar>) {
      return {name, 1, [](Scalar a, Scalar, Scalar) { return kFunction(a); }};
    } else if constexpr (std::is_invocable_v<decltype(kFunction), Scalar, Scalar>) {
      return {name, 2, [](Scalar a, Scalar b, Scalar) { return kFunction(a, b); }};
    } else {
      return {name, 3, kFunction};
    }
  }

  // Throws ExpressionError.
  Value operator()(const Value& a, const Value& b) const {
    return to_value(apply(to_scalar(a), to_scalar(b), {}));
  }
};

#define TUNEWRIGHT_OPERATION(function) Operation::of<scalar::function>(#function)

}  // namespace tunewright
