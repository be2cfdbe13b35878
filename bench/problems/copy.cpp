#include "bench/problems/parts.h"

namespace tunewright::bench {

Problem copy_problem(const Problem& other) {
  constexpr ScalarType kWord = ScalarType::u32;
  const std::int64_t words = other.bytes / (2 * size_of(kWord));
  return {fmt::format("copy/bytes:{}", other.bytes),
          {.n = words * size_of(kWord)},
          {input(words, uniform_pattern(kWord, 1)), output(words, kWord)},
          other.items,
          other.bytes,
          [](Operands& operands) {
            check_sample(operands, 1, {}, [&](std::int64_t i) { return operands.input(0, i); });
          }};
}

}  // namespace tunewright::bench
