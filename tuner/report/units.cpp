#include "tuner/report/units.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <span>

namespace tunewright::inline report {
namespace {

// Three digits, with units that are a thousand apart.
std::string scaled(double value, std::span<const char* const> units) {
  std::size_t unit = 0;
  for (; value >= 999.5 && unit + 1 < units.size(); ++unit) value /= 1000;
  const int decimals = value < 9.995 ? 2 : value < 99.95 ? 1 : 0;
  return fmt::format("{:.{}f} {}", value, decimals, units[unit]);
}

}  // namespace

std::string format_milliseconds(std::optional<double> milliseconds) {
  return milliseconds ? scaled(*milliseconds * 1e6, std::array{"ns", "us", "ms", "s"}) : "-";
}

std::string format_duration(double seconds) {
  const long whole = std::lround(seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

std::string format_rate(const std::string& metric, double per_second) {
  if (metric == "bytes") return scaled(per_second, std::array{"", "k", "M", "G", "T"}) + "B/s";
  return scaled(per_second, std::array{"", "k ", "M ", "G ", "T "}) + metric + "/s";
}

std::string format_speedup(std::optional<double> default_ms, double best_ms) {
  return default_ms ? fmt::format("{:.2f}x", *default_ms / best_ms) : "-";
}

std::string describe_parameters(const std::optional<NamedValues>& parameters,
                                const std::string& baseline) {
  return parameters ? to_text(*parameters) : baseline;
}

}  // namespace tunewright::inline report
