// The recent runs against the level that a series should keep, with no change point between them.
#pragma once

#include <optional>
#include <span>

#include "tuner/track/findings.h"

namespace tunewright::track {

// A loss that fits no steps: one that keeps growing, comes and goes, or follows a level too short
// to be found. Its `after` is the level of the last bad runs.
std::optional<Change> find_departure(std::span<const double> values,
                                     std::span<const Change> changes, const Metric& metric,
                                     std::optional<AcceptedLevel> accepted);

}  // namespace tunewright::track
