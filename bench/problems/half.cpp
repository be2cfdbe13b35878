#include "bench/problems/parts.h"
#include "kernels/half/reference.h"

namespace tunewright::bench {
namespace {

std::vector<std::int64_t> device_sizes() { return powers_of_two({16, 18, 20, 22, 24, 26}); }

Problem axpy_problem(std::string_view kernel, ScalarType type, std::int64_t n, float a) {
  const auto check = [=](Operands& operands) {
    check_sample(operands, 0, default_tolerance(type, 1), [&](std::int64_t i) {
      double y = operands.input(0, i);
      const double x = operands.input(1, i);
      reference::axpy<double>(&y, &x, a, 1);
      return y;
    });
  };
  return {vector_name(kernel, type, n),
          {.n = n, .a = a},
          {{Role::inout, n, uniform_pattern(type, 1)}, input(n, uniform_pattern(type, 2))},
          n,
          3 * n * size_of(type),
          check};
}

Problem bias_gelu_problem(ScalarType type, std::int64_t rows, std::int64_t columns) {
  const auto check = [=](Operands& operands) {
    check_sample(operands, 0, default_tolerance(type, 1), [&](std::int64_t i) {
      double y = 0;
      const double x = operands.input(1, i), bias = operands.input(2, i % columns);
      reference::bias_gelu(&y, &x, &bias, 1, 1);
      return y;
    });
  };
  const std::int64_t n = rows * columns;
  return {matrix_name("bias_gelu", type, rows, columns),
          {.rows = rows, .columns = columns},
          {output(n, type), input(n, range_pattern(-4.0, 4.0, type, 1)),
           input(columns, uniform_pattern(type, 2))},
          n,
          (2 * n + columns) * size_of(type),
          check};
}

void check_dot(Operands& operands) {
  const double sum = add_up(operands.problem().items, 1, [&](auto& totals, std::int64_t i) {
    totals[0] += operands.input(1, i) * operands.input(2, i);
  })[0];
  check_sample(operands, 0, {1e-5, 0.03}, [sum](std::int64_t) { return sum; });
}

void check_conversion(Operands& operands) {
  check_sample(operands, 0, {}, [&](std::int64_t i) { return operands.input(1, i); });
}

std::vector<Problem> conversion_problems(std::string_view kernel, ScalarType named, ScalarType from,
                                         ScalarType to) {
  std::vector<Problem> problems;
  for (const std::int64_t n : device_sizes()) {
    problems.push_back({vector_name(kernel, named, n),
                        {.n = n},
                        {output(n, to), input(n, uniform_pattern(from, 1))},
                        n,
                        n * (size_of(from) + size_of(to)),
                        check_conversion});
  }
  return problems;
}

}  // namespace

std::vector<Problem> host_axpy_problems(ScalarType type) {
  std::vector<Problem> problems;
  for (const std::int64_t n : powers_of_two({16, 20, 26})) {
    problems.push_back(axpy_problem("host_axpy", type, n, 0.75F));
  }
  return problems;
}

std::vector<Problem> axpy_problems(ScalarType type) {
  std::vector<Problem> problems;
  for (const std::int64_t n : device_sizes()) {
    problems.push_back(axpy_problem("axpy", type, n, 1.5F));
  }
  return problems;
}

std::vector<Problem> bias_gelu_problems(ScalarType type) {
  std::vector<Problem> problems;
  for (const std::int64_t rows : powers_of_two({6, 10, 14})) {
    for (const std::int64_t columns : powers_of_two({10, 12})) {
      problems.push_back(bias_gelu_problem(type, rows, columns));
    }
  }
  return problems;
}

std::vector<Problem> dot_problems(ScalarType type) {
  std::vector<Problem> problems;
  for (const std::int64_t n : device_sizes()) {
    problems.push_back({vector_name("dot", type, n),
                        {.n = n},
                        {output(1, ScalarType::f32), input(n, range_pattern(0.5, 1.0, type, 1)),
                         input(n, uniform_pattern(type, 2))},
                        n,
                        2 * n * size_of(type),
                        check_dot});
  }
  return problems;
}

std::vector<Problem> from_f32_problems(ScalarType type) {
  return conversion_problems("from_f32", type, ScalarType::f32, type);
}

std::vector<Problem> to_f32_problems(ScalarType type) {
  return conversion_problems("to_f32", type, type, ScalarType::f32);
}

}  // namespace tunewright::bench
