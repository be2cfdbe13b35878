#include <algorithm>

#include "bench/problems/parts.h"
#include "kernels/shared_memory/reference.h"

namespace tunewright::bench {
namespace {

void check_histogram(Operands& operands) {
  const Scalars& scalars = operands.problem().scalars;
  const auto counts = add_up(scalars.n, scalars.bins, [&](auto& totals, std::int64_t i) {
    const auto bin = static_cast<std::size_t>(operands.input(1, i));
    if (bin < totals.size()) ++totals[bin];
  });
  check_sample(operands, 0, {}, [&](std::int64_t bin) { return counts[bin]; });
}

void check_softmax(Operands& operands, ScalarType type) {
  const std::int64_t columns = operands.problem().scalars.columns;
  std::vector<double> values(columns);
  std::int64_t known_row = -1;
  // Outputs are near 1 / columns, so they are allowed no absolute error but a subnormal's.
  check_sample(operands, 0, default_tolerance(type, 0), [&](std::int64_t i) {
    if (const std::int64_t row = i / columns; row != known_row) {
      for (std::int64_t j = 0; j < columns; ++j) values[j] = operands.input(1, row * columns + j);
      reference::softmax(values.data(), values.data(), 1, columns);
      known_row = row;
    }
    return values[i % columns];
  });
}

void check_transpose(Operands& operands) {
  const Scalars& scalars = operands.problem().scalars;
  check_sample(operands, 0, {}, [&](std::int64_t i) {
    return operands.input(1, i % scalars.rows * scalars.columns + i / scalars.rows);
  });
}

Problem matrix_problem(std::string_view kernel, ScalarType type, std::int64_t rows,
                       std::int64_t columns, const Pattern& x,
                       std::function<void(Operands&)> check) {
  const std::int64_t n = rows * columns;
  return {matrix_name(kernel, type, rows, columns),
          {.rows = rows, .columns = columns},
          {output(n, type), input(n, x)},
          n,
          2 * n * size_of(type),
          std::move(check)};
}

}  // namespace

std::vector<Problem> histogram_problems(ScalarType type) {
  const std::int64_t type_values = std::int64_t{1} << (8 * size_of(type));
  std::vector<Problem> problems;
  for (const std::int64_t n : powers_of_two({16, 20, 24, 26})) {
    for (const std::int64_t bins : powers_of_two({8, 14})) {
      if (bins > type_values) continue;
      const Pattern samples =
          range_pattern(std::int64_t{0}, std::min(bins + bins / 8, type_values), type, 1);
      problems.push_back({fmt::format("{}/bins:{}", vector_name("histogram", type, n), bins),
                          {.n = n, .bins = static_cast<int>(bins)},
                          {output(bins, ScalarType::u64), input(n, samples)},
                          n,
                          n * size_of(type),
                          check_histogram});
    }
  }
  return problems;
}

std::vector<Problem> softmax_problems(ScalarType type) {
  constexpr std::pair<int, int> kExponents[] = {{9, 7},  {19, 7},  {8, 10}, {16, 10},
                                                {8, 12}, {14, 12}, {5, 15}, {11, 15}};
  std::vector<Problem> problems;
  for (const auto& [rows, columns] : kExponents) {
    problems.push_back(
        matrix_problem("softmax", type, 1 << rows, 1 << columns, range_pattern(-4.0, 4.0, type, 1),
                       [type](Operands& operands) { check_softmax(operands, type); }));
  }
  return problems;
}

std::vector<Problem> transpose_problems(ScalarType type) {
  std::vector<Problem> problems;
  for (const std::int64_t side : powers_of_two({8, 11, 13})) {
    problems.push_back(
        matrix_problem("transpose", type, side, side, uniform_pattern(type, 1), check_transpose));
  }
  return problems;
}

}  // namespace tunewright::bench
