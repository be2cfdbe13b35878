// What the shared-memory kernels compute, in plain C++ on host memory.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "../half/portability.h"
#include "../slices.h"

namespace tunewright::reference {

template <typename T>
void softmax(T* y, const T* x, std::int64_t rows, std::int64_t columns) {
  if (columns == 0) return;
  for_each_index(rows, columns, [=](std::int64_t row) {
    std::vector<double> values(columns);
    std::transform(x + row * columns, x + (row + 1) * columns, values.begin(),
                   [](T v) { return static_cast<float>(v); });
    const double max = *std::max_element(values.begin(), values.end());
    double sum = 0;
    for (double& value : values) {
      value = std::exp(value - max);
      sum += value;
    }
    std::transform(values.begin(), values.end(), y + row * columns,
                   [sum](double value) { return static_cast<T>(value / sum); });
  });
}

template <typename T>
void histogram(std::uint64_t* counts, const T* samples, std::int64_t n, int bins) {
  std::fill_n(counts, bins, 0);
  for (std::int64_t i = 0; i < n; ++i) {
    const auto bin = static_cast<std::int64_t>(+samples[i]);
    if (0 <= bin && bin < bins) ++counts[bin];
  }
}

template <typename T>
void transpose(T* y, const T* x, std::int64_t rows, std::int64_t columns) {
  for_each_index(columns, rows, [=](std::int64_t column) {
    for (std::int64_t row = 0; row < rows; ++row)
      y[column * rows + row] = x[row * columns + column];
  });
}

}  // namespace tunewright::reference
