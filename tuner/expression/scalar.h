// A value that never allocates or throws: an error is a value too, and spreads to what reads it.
// The tuner, the cache library and generated headers all compute with these, and so agree. Headers
// hold a copy of this file, hence the include guard and C++17.
#ifndef TUNEWRIGHT_SCALAR_H
#define TUNEWRIGHT_SCALAR_H

#include <cstdint>
#include <string_view>
#include <type_traits>

namespace tunewright {

class Scalar {
 public:
  // As wide as the value: a processor is slow to read back what was written in smaller pieces.
  enum class Kind : std::int64_t {
    flag,
    integer,
    real,
    name,
    failed,        // text() is the cause
    unknown,       // it reads something that was not given
    not_a_number,  // text() is the name that was used as one
    not_whole,     // real() is the fraction that was used as an integer
  };

  Scalar() = default;
  constexpr Scalar(Kind kind, std::int64_t integer) : kind_(kind), integer_(integer) {}
  constexpr Scalar(Kind kind, double real) : kind_(kind), real_(real) {}
  constexpr Scalar(Kind kind, const char* text) : kind_(kind), text_(text) {}

  // A name must outlive the result.
  template <class T>
  static constexpr Scalar of(T value) {
    if constexpr (std::is_integral_v<T>) {
      return {std::is_same_v<T, bool> ? Kind::flag : Kind::integer,
              static_cast<std::int64_t>(value)};
    } else if constexpr (std::is_floating_point_v<T>) {
      return {Kind::real, static_cast<double>(value)};
    } else {
      return {Kind::name, value};
    }
  }
  static constexpr Scalar failure(const char* cause) { return {Kind::failed, cause}; }

  constexpr Kind kind() const { return kind_; }
  constexpr bool ok() const { return kind_ < Kind::failed; }
  constexpr bool is_integer() const { return kind_ <= Kind::integer; }  // flags are, as in Python
  constexpr bool is_real() const { return kind_ == Kind::real; }
  constexpr bool is_number() const { return kind_ <= Kind::real; }
  constexpr bool is_name() const { return kind_ == Kind::name; }

  // Each is for its own kinds only.
  constexpr std::int64_t integer() const { return integer_; }
  constexpr double real() const { return real_; }
  constexpr const char* text() const { return text_; }

  // Zero for a name or an error.
  template <class Number>
  constexpr Number as() const {
    if (is_integer()) return static_cast<Number>(integer_);
    return is_real() ? static_cast<Number>(real_) : Number{};
  }

  // An error does not hold.
  constexpr bool holds() const {
    if (is_integer()) return integer_ != 0;
    return is_real() ? real_ != 0 : is_name() && *text_ != '\0';
  }

 private:
  Kind kind_;
  union {
    std::int64_t integer_;
    double real_;
    const char* text_;
  };
};

namespace scalar {

inline constexpr Scalar kOverflow = Scalar::failure("overflow");

// The error that comes of doing arithmetic with what is no number.
constexpr Scalar misuse(Scalar a) {
  return a.is_name() ? Scalar(Scalar::Kind::not_a_number, a.text()) : a;
}
constexpr Scalar misuse(Scalar a, Scalar b) { return misuse(a.is_number() ? b : a); }

// Accepts whole floats, since `n / 2` is one.
constexpr Scalar whole(Scalar a) {
  if (!a.is_real()) return a.is_integer() ? Scalar::of(a.integer()) : misuse(a);
  const bool fits = a.real() >= -0x1p63 && a.real() < 0x1p63;
  if (!fits) return kOverflow;
  const auto integer = static_cast<std::int64_t>(a.real());
  return static_cast<double>(integer) == a.real() ? Scalar::of(integer)
                                                  : Scalar(Scalar::Kind::not_whole, a.real());
}

template <class T>
constexpr int sign_of_difference(T a, T b) {
  return static_cast<int>(a > b) - static_cast<int>(a < b);
}

constexpr int order_of_names(const char* a, const char* b) {
  for (; *a == *b && *a != '\0'; ++a) ++b;
  return sign_of_difference(static_cast<unsigned char>(*a), static_cast<unsigned char>(*b));
}

// -1, 0 or 1 for two values that are no errors. Exact, and numbers come before names.
constexpr int order(Scalar a, Scalar b) {
  if (a.is_integer() && b.is_integer()) return sign_of_difference(a.integer(), b.integer());
  if (a.is_name() && b.is_name()) return order_of_names(a.text(), b.text());
  const int rough = a.is_name() || b.is_name() ? sign_of_difference(a.is_name(), b.is_name())
                                               : sign_of_difference(a.as<double>(), b.as<double>());
  if (rough != 0 || a.is_real() == b.is_real()) return rough;
  // The integer was rounded to the float, which is whole, and at most 2**63.
  if (!whole(a).ok() || !whole(b).ok()) return a.is_real() ? 1 : -1;
  return sign_of_difference(whole(a).integer(), whole(b).integer());
}

constexpr Scalar logical_not(Scalar a) { return a.ok() ? Scalar::of(!a.holds()) : a; }
constexpr Scalar both(Scalar a, Scalar b) { return a.holds() ? b : a; }
constexpr Scalar either(Scalar a, Scalar b) { return a.holds() || !a.ok() ? a : b; }

constexpr Scalar choose(Scalar condition, Scalar then, Scalar otherwise) {
  if (!condition.ok()) return condition;
  return condition.holds() ? then : otherwise;
}

constexpr Scalar equal(Scalar a, Scalar b) {
  if (a.ok() && b.ok()) return Scalar::of(order(a, b) == 0);
  return a.ok() ? b : a;
}

constexpr Scalar less(Scalar a, Scalar b) {
  const bool alike = (a.is_number() && b.is_number()) || (a.is_name() && b.is_name());
  return alike ? Scalar::of(order(a, b) < 0) : misuse(a, b);
}

constexpr Scalar not_equal(Scalar a, Scalar b) { return logical_not(equal(a, b)); }
constexpr Scalar greater(Scalar a, Scalar b) { return less(b, a); }
constexpr Scalar less_equal(Scalar a, Scalar b) { return logical_not(less(b, a)); }
constexpr Scalar greater_equal(Scalar a, Scalar b) { return logical_not(less(a, b)); }
constexpr Scalar smaller(Scalar a, Scalar b) { return choose(less(b, a), b, a); }
constexpr Scalar larger(Scalar a, Scalar b) { return choose(less(a, b), b, a); }

}  // namespace scalar
}  // namespace tunewright

#endif
