#pragma once

#include <string>

#include "tuner/cache/tuning_cache.h"

namespace tunewright {

// A self-contained C++17 header, with a dispatcher for each kernel that hands its caller the winner
// as a type. docs/production.md describes it.
std::string generate_header(const TuningCache& cache);

}  // namespace tunewright
