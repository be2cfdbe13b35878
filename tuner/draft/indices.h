// Works out a function's index arithmetic. Each name of the spec is given a prime for its value,
// the index is computed, and the result is split into its factors again: that of `a[row * n +
// column]`, with `row < m` and `column < n`, is one less than the product of the primes of m and n.
#pragma once

#include <functional>

#include "tuner/draft/declarations.h"

namespace tunewright::draft {

class Indices {
 public:
  // The values of the spec's names and of built-in variables such as "blockIdx.x".
  using Numbers = std::map<std::string, std::int64_t>;

  struct Place {
    TokenSpan text;
    std::size_t at = 0;
  };

  // `value` is less than `limit`, or at most that.
  struct Test {
    Place value, limit;
    bool includes_limit = false;
  };

  // `tokens` must have no casts, and each built-in variable as one word.
  Indices(Tokens words, const std::map<std::string, Tokens>& constants);
  Indices(const Indices&) = delete;

  // Each variable is what it was set to, or with `at_most` the largest that the tests let it be.
  // Throws ExpressionError for what cannot be followed.
  std::int64_t value(const Place& place, const Numbers& numbers, bool at_most = false,
                     int depth = 0) const;

  // As a spec's expression of `names`: a product, to which a small number may be added.
  std::optional<std::string> formula(const std::function<std::int64_t(Numbers&)>& compute) const;

  Tokens names;
  const Tokens tokens;
  std::vector<Test> tests;
  std::vector<std::pair<std::string, Place>> assignments;

 private:
  std::int64_t value_of_name(const std::string& name, std::size_t at, const Numbers& numbers,
                             bool at_most, int depth) const;

  const std::map<std::string, Tokens>& constants_;
};

}  // namespace tunewright::draft
