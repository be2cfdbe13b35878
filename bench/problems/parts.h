// What problems are put together from.
#pragma once

#include <fmt/core.h>

#include <initializer_list>

#include "bench/checks.h"
#include "bench/problems/problems.h"
#include "tuner/judge/patterns.h"

namespace tunewright::bench {

inline std::vector<std::int64_t> powers_of_two(std::initializer_list<int> exponents) {
  std::vector<std::int64_t> powers;
  for (const int exponent : exponents) powers.push_back(std::int64_t{1} << exponent);
  return powers;
}

inline std::int64_t size_of(ScalarType type) { return static_cast<std::int64_t>(info(type).bytes); }

inline std::string vector_name(std::string_view kernel, ScalarType type, std::int64_t n) {
  return fmt::format("{}/{}/n:{}", kernel, info(type).name, n);
}

inline std::string matrix_name(std::string_view kernel, ScalarType type, std::int64_t rows,
                               std::int64_t columns) {
  return fmt::format("{}/{}/rows:{}/columns:{}", kernel, info(type).name, rows, columns);
}

inline Buffer input(std::int64_t count, const Pattern& pattern) {
  return {Role::in, count, pattern};
}

inline Buffer output(std::int64_t count, ScalarType type) {
  return {Role::out, count, poison_pattern(type, 0)};
}

}  // namespace tunewright::bench
