// What a function's text says of the ranges of its indices. It is read as a row of words, not
// parsed, so every answer is a guess.
#pragma once

#include <array>

#include "tuner/draft/declarations.h"
#include "tuner/draft/polynomial.h"

namespace tunewright::draft {

// Such as "blockIdx.x". OpenCL's built-in functions are read in these terms too.
std::string built_in(std::string_view variable, std::size_t dimension);

// What `threadIdx.x / 32` and `blockDim.x / 32` are read as.
inline constexpr std::int64_t kWarpSize = 32;
inline constexpr const char *kWarpOfBlock = "warpIdx.x", *kWarpsInBlock = "warpDim.x";

// With casts left out, and each built-in variable as one word.
Tokens simplified(TokenSpan code);

class Body {
 public:
  struct Assignment {
    std::size_t at;
    std::string name;
    Polynomial written;
    Polynomial inlined;  // with earlier assignments filled in
  };

  // `value` is less than `limit` from `at` to `until`.
  struct Guard {
    std::size_t at, until;
    Polynomial value, limit;
  };

  struct Access {
    enum class Kind { read, write, update, atomic_add, unknown };
    std::size_t at;
    Kind kind;
    std::optional<Polynomial> index;
  };

  // `given` are the names that the spec can read, and `fixed` those of one known value.
  Body(const Function& function, const Declarations& source, std::set<std::string> given,
       std::map<std::string, std::int64_t> fixed);

  const Tokens& tokens() const { return tokens_; }
  const std::vector<Assignment>& assignments() const { return assignments_; }
  const std::vector<Guard>& guards() const { return guards_; }
  const std::vector<std::pair<std::size_t, Polynomial>>& subscripts() const { return subscripts_; }
  std::vector<Access> accesses(const std::string& pointer) const;

  void give(const std::string& name) { given_.insert(name); }
  bool is_given(const std::string& atom) const;
  bool is_given(const Polynomial& value) const;

  Polynomial value_of(TokenSpan expression, std::size_t at = 0) const;
  Polynomial inlined(const Polynomial& value, std::size_t at) const;
  const Assignment* latest_assignment(const std::string& name, std::size_t at) const;

 private:
  void read_constants(const Declarations& source);
  void read_assignment(std::size_t at);
  void read_comparison(std::size_t at, std::size_t until);
  Access access_at(std::size_t at) const;
  Polynomial apply(std::string_view operation, const Polynomial& a, const Polynomial& b) const;
  Polynomial in_warps(const Polynomial& threads) const;

  Tokens tokens_;
  std::set<std::string> given_;
  std::map<std::string, Polynomial> constants_;
  std::vector<Assignment> assignments_;
  std::vector<Guard> guards_;
  std::vector<std::pair<std::size_t, Polynomial>> subscripts_;
};

// As a spec writes them.
Polynomial rounded_down_quotient(const Polynomial& a, const Polynomial& b);
Polynomial rounded_up_quotient(const Polynomial& a, const Polynomial& b);

}  // namespace tunewright::draft
