#include <optional>

#include "bench/problems/parts.h"

namespace tunewright::bench {
namespace {

Problem sort_problem(std::string name, std::int64_t n, const Pattern& keys, ScalarType key,
                     std::optional<ScalarType> value) {
  Problem problem{std::move(name), {.n = n}, {input(n, keys), output(n, key)}, n, 0, check_sorted};
  if (value) {
    problem.buffers.push_back(input(n, iota_pattern(*value)));
    problem.buffers.push_back(output(n, *value));
  }
  problem.bytes = 2 * n * (size_of(key) + (value ? size_of(*value) : 0));
  return problem;
}

std::vector<Problem> device_sort_problems(const std::string& prefix, ScalarType key,
                                          std::optional<ScalarType> value) {
  std::vector<Problem> problems;
  for (const std::int64_t n : powers_of_two({16, 20, 24, 28})) {
    for (const double entropy : {1.0, 0.544, 0.201}) {
      const std::string name = vector_name(prefix, value.value_or(key), n);
      problems.push_back(sort_problem(name + "/entropy:" + to_text(entropy), n,
                                      entropy_pattern(entropy, key, 1), key, value));
    }
  }
  return problems;
}

}  // namespace

std::vector<Problem> host_sort_problems(ScalarType key) {
  std::vector<Problem> problems;
  for (const std::int64_t n : powers_of_two({16, 20, 24})) {
    problems.push_back(
        sort_problem(vector_name("host_sort", key, n), n, uniform_pattern(key, 1), key, {}));
  }
  return problems;
}

std::vector<Problem> sort_keys_problems(ScalarType key) {
  return device_sort_problems("radix_sort_keys", key, {});
}

std::vector<Problem> sort_pairs_problems(ScalarType key, ScalarType value) {
  return device_sort_problems(fmt::format("radix_sort_pairs/{}", info(key).name), key, value);
}

}  // namespace tunewright::bench
