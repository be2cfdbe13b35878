#include "tuner/track/drift.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "tuner/judge/statistics.h"
#include "tuner/track/noise.h"
#include "tuner/track/ranks.h"

namespace tunewright::track {
namespace {

constexpr std::size_t kShortestDrift = 10;
constexpr std::size_t kGridPlaces = 100;
// The log likelihood that a slope must gain on a single step, and that each further step costs.
constexpr double kPriceOfSlope = 5;
constexpr double kPriceOfStep = 5;

// Whether most of the step is made from one run to the next, and plainly so.
bool is_abrupt(std::span<const double> values, const Change& step, double deviation) {
  const double jump = median(values.subspan(step.index, kShortestLevel)) -
                      median(values.subspan(step.index - kShortestLevel, kShortestLevel));
  return std::abs(jump) > 3 * deviation && jump / (step.after - step.before) > 0.75;
}

// Level up to `begin`, a straight line to `end`, and level from there.
struct Ramp {
  std::size_t begin = 0;
  std::size_t end = 0;
  double before = 0;
  double rise = 0;
  double squares = INFINITY;

  double at(std::size_t i) const {
    return before + rise * static_cast<double>(std::clamp(i, begin, end) - begin) /
                        static_cast<double>(end - begin);
  }
};

// By least squares, for every pair of ends on a grid.
Ramp fit_ramp(std::span<const double> values) {
  const std::size_t count = values.size();
  std::vector<double> sums(count + 1), moments(count + 1);
  double squares = 0;
  for (std::size_t i = 0; i < count; ++i) {
    sums[i + 1] = sums[i] + values[i];
    moments[i + 1] = moments[i] + values[i] * static_cast<double>(i);
    squares += values[i] * values[i];
  }
  const auto n = static_cast<double>(count);
  const double mean = sums[count] / n;
  const std::size_t stride = count / kGridPlaces + 1;
  Ramp best;
  for (std::size_t end = count - 1; end >= kShortestDrift; end -= std::min(end, stride)) {
    for (std::size_t begin = 0; begin + kShortestDrift <= end; begin += stride) {
      // The regressor x is 0 up to `begin` and 1 from `end`.
      const auto length = static_cast<double>(end - begin);
      const auto tail = static_cast<double>(count - end);
      const double sum_x = (length - 1) / 2 + tail;
      const double sum_xx = (length - 1) * (2 * length - 1) / (6 * length) + tail;
      const double sum_xy =
          sums[count] - sums[end] +
          (moments[end] - moments[begin] - static_cast<double>(begin) * (sums[end] - sums[begin])) /
              length;
      const double covariance = sum_xy - sum_x * mean;
      const double rise = covariance / (sum_xx - sum_x * sum_x / n);
      const double left = squares - n * mean * mean - rise * covariance;
      if (left < best.squares) best = {begin, end, mean - rise * sum_x / n, rise, left};
    }
  }
  return best;
}

std::optional<Change> as_drift(std::span<const double> values, std::size_t begin, std::size_t end,
                               std::span<const Change> steps) {
  // Least squares would follow spikes, so the values are held near their stairs.
  std::vector<double> stairs(end - begin, steps[0].before), residuals(end - begin);
  for (const Change& step : steps) {
    std::ranges::fill(std::span(stairs).subspan(step.index - begin), step.after);
  }
  for (std::size_t i = 0; i < stairs.size(); ++i) residuals[i] = values[begin + i] - stairs[i];
  const double limit = 2 * robust_deviation(residuals);
  std::vector<double> calmed(stairs.size());
  for (std::size_t i = 0; i < stairs.size(); ++i) {
    calmed[i] = stairs[i] - stairs[0] + std::clamp(residuals[i], -limit, limit);
  }
  const Ramp ramp = fit_ramp(calmed);
  if (ramp.rise == 0) return {};

  const double stairs_score =
      std::max(fit_noise(residuals, residuals.size()).score,
               fit_noise(values.subspan(begin, end - begin), steps[0].index - begin).score);
  for (std::size_t i = 0; i < stairs.size(); ++i) residuals[i] = values[begin + i] - ramp.at(i);
  const double gain = fit_noise(residuals, residuals.size()).score - stairs_score;
  if (gain + kPriceOfStep * static_cast<double>(steps.size() - 1) < kPriceOfSlope) return {};
  Change drift{.kind = Change::Kind::drift,
               .index = begin + ramp.begin + 1,
               .earliest = begin + ramp.begin + 1,
               .latest = begin + ramp.end,
               .before = stairs[0] + ramp.before,
               .after = stairs[0] + ramp.before + ramp.rise};
  for (const Change& step : steps) drift.evidence += step.evidence;
  return drift;
}

}  // namespace

std::vector<Change> join_drifts(std::span<const double> values, std::span<const Change> steps) {
  if (steps.empty()) return {};
  const double deviation = deviation_of_moves(values);
  const auto rises = [&](std::size_t i) { return steps[i].after > steps[i].before; };
  const auto is_gentle = [&](std::size_t i) { return !is_abrupt(values, steps[i], deviation); };

  std::vector<Change> changes;
  for (std::size_t first = 0, end = 1; first < steps.size(); first = end++) {
    std::optional<Change> drift;
    if (is_gentle(first)) {
      while (end < steps.size() && is_gentle(end) && rises(end) == rises(first)) ++end;
      drift = as_drift(values, changes.empty() ? 0 : changes.back().settled(),
                       end < steps.size() ? steps[end].index : values.size(),
                       steps.subspan(first, end - first));
    }
    if (drift) {
      changes.push_back(*drift);
    } else {
      for (const Change& step : steps.subspan(first, end - first)) changes.push_back(step);
    }
  }
  return changes;
}

}  // namespace tunewright::track
