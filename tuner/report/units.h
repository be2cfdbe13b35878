#pragma once

#include <optional>
#include <string>

#include "tuner/expression/value.h"

namespace tunewright::inline report {

// "12.3 us", or "-" for nothing.
std::string format_milliseconds(std::optional<double> milliseconds);

// "3 min 20 s"
std::string format_duration(double seconds);

// "12.3 GB/s" for the metric `bytes`, and "1.20 G items/s" for any other.
std::string format_rate(const std::string& metric, double per_second);

// "1.25x", or "-" without a default's time.
std::string format_speedup(std::optional<double> default_ms, double best_ms);

// The configuration, or "baseline".
std::string describe_parameters(const std::optional<NamedValues>& parameters,
                                const std::string& baseline = "baseline");

}  // namespace tunewright::inline report
