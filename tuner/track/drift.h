#pragma once

#include <span>
#include <vector>

#include "tuner/track/changes.h"

namespace tunewright::track {

// A slow drift is first found as a staircase. This puts one drift in the place of steps that a
// slope explains better. The values and levels are on a log scale.
std::vector<Change> join_drifts(std::span<const double> values, std::span<const Change> steps);

}  // namespace tunewright::track
