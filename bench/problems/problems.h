// Each kernel's workloads for one type, with the sizes, data and metrics of its spec.
#pragma once

#include <vector>

#include "bench/problem.h"
#include "tuner/expression/scalar_type.h"

namespace tunewright::bench {

std::vector<Problem> host_sort_problems(ScalarType key);
std::vector<Problem> sort_keys_problems(ScalarType key);
std::vector<Problem> sort_pairs_problems(ScalarType key, ScalarType value);

std::vector<Problem> host_axpy_problems(ScalarType type);
std::vector<Problem> axpy_problems(ScalarType type);
std::vector<Problem> bias_gelu_problems(ScalarType type);
std::vector<Problem> dot_problems(ScalarType type);
std::vector<Problem> from_f32_problems(ScalarType type);
std::vector<Problem> to_f32_problems(ScalarType type);

std::vector<Problem> histogram_problems(ScalarType type);
std::vector<Problem> softmax_problems(ScalarType type);
std::vector<Problem> transpose_problems(ScalarType type);

// From buffer 0 to buffer 1, reading and writing as many bytes in all as `other` does.
Problem copy_problem(const Problem& other);

}  // namespace tunewright::bench
