// What one series' changes mean tonight.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "tuner/track/losses.h"

namespace tunewright::track {

struct Finding {
  enum class Status { regression, suspected, improvement };

  Status status = Status::regression;
  Change change;

  const char* status_name() const {
    return std::array{"regression", "suspected", "improvement"}[static_cast<std::size_t>(status)];
  }
};

// A loss is a regression if it has `needed_evidence` and has lasted, and suspected until then.
std::vector<Finding> find_news(std::span<const double> values, std::span<const Change> changes,
                               const Metric& metric, std::optional<AcceptedLevel> accepted,
                               double needed_evidence);

// What accepting the loss `found` means.
AcceptedLevel present_level(std::span<const double> values, std::span<const Change> changes,
                            const Change& found, const Metric& metric);

}  // namespace tunewright::track
