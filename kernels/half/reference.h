// What the half-precision kernels compute, in plain C++ on host memory.
#pragma once

#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

#include "../slices.h"
#include "portability.h"

namespace tunewright::reference {

template <typename T>
void axpy(T* y, const T* x, T a, std::int64_t n) {
  const double factor = static_cast<float>(a);
  for_each_index(n, 1, [=](std::int64_t i) {
    y[i] = static_cast<T>(factor * static_cast<float>(x[i]) + static_cast<float>(y[i]));
  });
}

template <typename T>
void bias_gelu(T* y, const T* x, const T* bias, std::int64_t rows, std::int64_t columns) {
  const double sqrt_2_over_pi = std::sqrt(2 / std::acos(-1.0));
  for_each_index(rows, columns, [=](std::int64_t row) {
    for (std::int64_t column = 0; column < columns; ++column) {
      const std::int64_t i = row * columns + column;
      const double v = double{static_cast<float>(x[i])} + static_cast<float>(bias[column]);
      y[i] = static_cast<T>(v / 2 * (1 + std::tanh(sqrt_2_over_pi * (v + 0.044715 * v * v * v))));
    }
  });
}

template <typename T>
void to_f32(float* y, const T* x, std::int64_t n) {
  for_each_index(n, 1, [=](std::int64_t i) { y[i] = static_cast<float>(x[i]); });
}

template <typename T>
void from_f32(T* y, const float* x, std::int64_t n) {
  for_each_index(n, 1, [=](std::int64_t i) { y[i] = static_cast<T>(x[i]); });
}

template <typename T>
void dot(float* result, const T* x, const T* y, std::int64_t n) {
  std::vector<double> sums(threads_for(n));
  for_each_slice(n, sums.size(), [&](std::size_t slice, std::size_t begin, std::size_t end) {
    double sum = 0;
    for (std::size_t i = begin; i < end; ++i)
      sum += double{static_cast<float>(x[i])} * static_cast<float>(y[i]);
    sums[slice] = sum;
  });
  *result = static_cast<float>(std::accumulate(sums.begin(), sums.end(), 0.0));
}

}  // namespace tunewright::reference
