// Where a series of measurements changed for good.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace tunewright::track {

// A level that ends sooner is a burst of noise.
inline constexpr std::size_t kLastingRuns = 5;
// A step is reported at odds of twenty to one.
inline constexpr double kLeastEvidence = 3;

struct Change {
  // An intermittent change is bad runs that come and go. Only a Finding has one.
  enum class Kind { step, drift, intermittent };

  Kind kind = Kind::step;
  std::size_t index = 0;  // the first value that is not at the old level
  // For a step, the bounds of `index` at 95%. For a drift, where it begins and ends.
  std::size_t earliest = 0;
  std::size_t latest = 0;
  double before = 0;
  double after = 0;
  double evidence = 0;  // the log of the odds that it is no noise

  const char* kind_name() const {
    return std::array{"step", "drift", "intermittent"}[static_cast<std::size_t>(kind)];
  }
  // The first value at the new level.
  std::size_t settled() const { return kind == Kind::step ? index : latest; }
  // Only the last change of a series can be too young.
  bool has_lasted(std::size_t values) const { return values - index >= kLastingRuns; }
};

inline constexpr double kDefaultLeastPercent = 1;

// In order. The values must be finite.
std::vector<Change> detect_changes(std::span<const double> values,
                                   double least_percent = kDefaultLeastPercent);

// Infinite from zero.
double percent_change(double before, double after);

}  // namespace tunewright::track
