// What an expression can give while its parameters still have several values.
#pragma once

#include <cstdint>
#include <string_view>

#include "tuner/expression/operators.h"

namespace tunewright::inline space {

// Numbers stay below 2^53, where doubles are exact and integers and floats compute alike. Whatever
// may be larger, or may be an error, is `unknown`.
struct Bounds {
  enum class Kind : std::uint8_t {
    integer,  // or boolean
    number,   // an integer or a float
    name,     // the ends are positions in a table of names
    unknown,
  };

  Kind kind = Kind::unknown;
  double low = 0;
  double high = 0;
  double factor = 1;  // of every value, as far as known: `a * b` is a multiple of a settled `a`

  bool is_numeric() const { return kind <= Kind::number; }
  bool is_single() const { return kind != Kind::unknown && low == high; }
  bool surely_true() const { return is_numeric() && (low > 0 || high < 0); }
  bool surely_false() const { return is_numeric() && low == 0 && high == 0; }
};

// Unknown for a name.
Bounds bounds_of(const Value& value);
Bounds hull(const Bounds& a, const Bounds& b);

Bounds bound_unary(Operator op, const Bounds& operand);
Bounds bound_binary(Operator op, const Bounds& left, const Bounds& right);
Bounds bound_comparison(Operator op, const Bounds& left, const Bounds& right);
Bounds bound_conjunction(const Bounds& left, const Bounds& right);
Bounds bound_disjunction(const Bounds& left, const Bounds& right);
Bounds bound_conditional(const Bounds& condition, const Bounds& then, const Bounds& otherwise);

// For a function of one argument, `second` is ignored.
Bounds bound_call(std::string_view function, const Bounds& first, const Bounds& second);

}  // namespace tunewright::inline space
