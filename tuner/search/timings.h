#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tuner/expression/value.h"

namespace tunewright::inline search {

// Configurations of one kernel, timed on one device and workload.
struct Timings {
  struct Row {
    std::vector<Value> configuration;  // in the order of `parameters`
    std::optional<double> time;        // in any one unit; nothing: it failed
  };

  std::vector<std::string> parameters;
  std::vector<Row> rows;
};

// Higher is faster, with mean 0 and deviation 1: each time's rank, as a quantile of the normal
// distribution. Times differ a hundredfold among bad configurations and by percents among good
// ones, and only the latter matters. A failure ranks after the slowest.
std::vector<float> rank_scores(std::span<const std::optional<double>> times);

}  // namespace tunewright::inline search
