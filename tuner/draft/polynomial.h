// Sums of products of names: enough algebra to tell from `a[row * columns + column]` how long `a`
// is.
#pragma once

#include <functional>
#include <map>
#include <set>

#include "tuner/draft/tokens.h"

namespace tunewright::draft {

class Polynomial {
 public:
  using Factors = std::multiset<std::string>;

  // Stands for what is no polynomial, or is too large to follow.
  static constexpr std::string_view kUnknown = "?";

  Polynomial(std::int64_t number = 0);
  // A name, or a spec's expression that needs no parentheses as a factor.
  static Polynomial atom(std::string_view text);

  friend Polynomial operator+(Polynomial a, const Polynomial& b);
  friend Polynomial operator-(const Polynomial& a, const Polynomial& b) { return a + b * -1; }
  friend Polynomial operator*(const Polynomial& a, const Polynomial& b);
  bool operator==(const Polynomial&) const = default;

  const std::map<Factors, std::int64_t>& terms() const { return terms_; }
  std::set<std::string> atoms() const;
  bool reads(const std::string& atom) const { return atoms().contains(atom); }
  std::optional<std::int64_t> number() const;

  // What `atom` is multiplied by.
  Polynomial factor_of(const std::string& atom) const;
  // Whether each term of `part` but its number is one of these.
  bool includes(const Polynomial& part) const;
  Polynomial replaced(const std::function<Polynomial(const std::string&)>& value_of) const;

  // At least as large as either, wherever no atom is negative.
  static Polynomial covering(const Polynomial& a, const Polynomial& b);

  std::string text() const;
  std::string operand_text() const;  // in parentheses, if an operator beside it needs them

 private:
  void add(const Factors& factors, std::int64_t times);

  std::map<Factors, std::int64_t> terms_;
};

// Of a C expression without casts. An element of the array `a` is the atom "a[]". `apply` gives a
// quotient ("/"), a remainder ("%") or a "min" of two values.
using Operation = std::function<Polynomial(std::string_view, const Polynomial&, const Polynomial&)>;
Polynomial read_polynomial(TokenSpan expression, const Operation& apply);

}  // namespace tunewright::draft
