#pragma once

#include <string>
#include <vector>

namespace tunewright::track {

inline constexpr double kDefaultThresholdPercent = 5;

// How a metric is judged.
struct Metric {
  std::string name;
  bool higher_is_better = false;
  double threshold_percent = kDefaultThresholdPercent;

  // In percent, and negative for a gain.
  double loss(double before, double after) const;
};

// Each text is NAME[:lower|:higher][:PERCENT]. With none, real time is judged. Throws InputError.
std::vector<Metric> parse_metrics(const std::vector<std::string>& texts, double threshold_percent);

}  // namespace tunewright::track
