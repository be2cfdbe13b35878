#include "tuner/track/levels.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "tuner/judge/statistics.h"
#include "tuner/track/noise.h"

namespace tunewright::track {

Levels::Levels(std::span<const double> values, std::span<const Change> changes,
               const Metric& metric)
    : scale_(values),
      sign_(metric.higher_is_better ? -1 : 1),
      threshold_(sign_ * std::log(std::max(1 + sign_ * metric.threshold_percent / 100, 1e-3))) {
  for (const double value : values) runs_.push_back(to_level(value));
  fitted_.assign(runs_.size(), changes.empty() ? level_of(runs_) : to_level(changes[0].before));
  for (const Change& change : changes) {
    const auto length = static_cast<double>(change.settled() + 1 - change.index);
    const double before = to_level(change.before), after = to_level(change.after);
    for (std::size_t i = change.index; i < fitted_.size(); ++i) {
      fitted_[i] = std::lerp(before, after,
                             std::min(static_cast<double>(i + 1 - change.index) / length, 1.0));
    }
  }
  std::size_t begin = 0;
  for (const Change& change : changes) {
    if (change.kind == Change::Kind::step)
      follow_runs_if_misfitted({std::exchange(begin, change.index), change.index});
  }
  follow_runs_if_misfitted({begin, size()});
}

// A curve that turns, such as a gradual gain that is lost at once, may fit no steps and drifts. Its
// runs then lie much further from their fit than from each other, and a running median is better.
void Levels::follow_runs_if_misfitted(Stretch stretch) {
  if (stretch.size() < kEstablishedRuns) return;
  std::vector<double> residuals, moves;
  for (std::size_t i = stretch.begin; i < stretch.end; ++i) {
    residuals.push_back(runs_[i] - fitted_[i]);
    if (i > stretch.begin) moves.push_back(runs_[i] - runs_[i - 1]);
  }
  if (spread_of(residuals) < std::max(1.5 * spread_of(moves), threshold_ / 4)) return;
  for (std::size_t i = stretch.begin; i < stretch.end; ++i) {
    const std::size_t reach = std::min({kLastingRuns - 1, i - stretch.begin, stretch.end - 1 - i});
    fitted_[i] = median(runs({i - reach, i + reach + 1}));
  }
}

std::optional<KnownLevel> Levels::best_window(std::size_t first) const {
  std::optional<std::pair<double, std::size_t>> best;
  for (std::size_t i = first; i + kEstablishedRuns <= size(); ++i) {
    const std::pair worst(std::ranges::max(runs({i, i + kEstablishedRuns})), i);
    best = std::min(best.value_or(worst), worst);
  }
  if (!best) return std::nullopt;
  const KnownLevel window = known({best->second, best->second + kEstablishedRuns});
  // One run far above the others is from before or after a gain that did not hold.
  const bool is_one_level =
      best->first - window.level < threshold_ + 2 * deviation_of_moves(runs(window.stretch));
  return is_one_level ? std::optional(window) : std::nullopt;
}

std::span<const double> Levels::runs(Stretch stretch) const {
  return std::span(runs_).subspan(stretch.begin, stretch.size());
}

double Levels::level(Stretch stretch) const { return level_of(runs(stretch)); }

std::vector<KnownLevel> Levels::established(std::size_t first) const {
  // The worst level of each window of runs, by the window's first run.
  std::vector<double> held;
  for (std::size_t i = first; i + kEstablishedRuns <= fitted_.size(); ++i) {
    held.push_back(std::ranges::max(std::span(fitted_).subspan(i, kEstablishedRuns)));
  }
  std::vector<KnownLevel> levels;
  for (std::size_t begin = 0, end = 0; begin < held.size(); begin = end) {
    while (end < held.size() && held[end] == held[begin]) ++end;
    const bool is_best_nearby = (begin == 0 || held[begin - 1] > held[begin]) &&
                                (end == held.size() || held[end] > held[begin]);
    Stretch stretch{first + begin, first + end - 1 + kEstablishedRuns};
    if (!is_best_nearby && end - begin == 1) continue;
    // A slow drift stays near its best for longer than one window.
    const auto is_near = [&](std::size_t i) {
      return fitted_[i] > held[begin] && fitted_[i] < held[begin] + threshold_ / 5;
    };
    while (stretch.begin > first && is_near(stretch.begin - 1)) --stretch.begin;
    while (stretch.end < fitted_.size() && is_near(stretch.end)) ++stretch.end;
    // A sudden gain within the stretch has not held long enough, though a gradual one counts.
    double sudden_gain = 0;
    for (std::size_t i = stretch.begin + 1; i < stretch.end; ++i)
      sudden_gain = std::max(sudden_gain, std::abs(fitted_[i - 1] - fitted_[i]));
    levels.push_back(
        {stretch, std::clamp(held[begin], level(stretch), level(stretch) + sudden_gain)});
  }
  return levels;
}

std::size_t Levels::count_from(double line, Stretch stretch) const {
  return std::ranges::count_if(runs(stretch), [&](double run) { return run >= line; });
}

ShiftQuestion Levels::question(Stretch tested, Direction direction, const KnownLevel& known) const {
  constexpr std::size_t kNoiseRuns = 2 * kMostRunsCompared;
  const double sign = direction == Direction::worse ? 1 : -1;
  const auto last_distances = [&](Stretch stretch, std::size_t most) {
    const std::span last = runs(stretch).last(std::min(stretch.size(), most));
    std::vector<double> distances(last.begin(), last.end());
    for (double& distance : distances) distance = sign * (distance - known.level);
    return distances;
  };
  ShiftQuestion question{.runs = last_distances(tested, kMostRunsCompared),
                         .known = last_distances(known.stretch, kNoiseRuns),
                         .margin = 0.3 * threshold_,
                         .opens_series = tested.begin == 0};
  // The newest runs of other levels make up the number. An accepted level may have been too short
  // to be fitted.
  Stretch left_out = known.stretch;
  if (left_out.size() == 0) left_out.begin -= std::min(left_out.begin / 2, kLastingRuns - 1);
  question.noise = question.known;
  for (std::size_t i = size(); i-- > 0 && question.noise.size() < kNoiseRuns;) {
    if (left_out.holds(i) || tested.holds(i)) continue;
    question.noise.push_back(sign * (runs_[i] - fitted_[i]));
  }
  return question;
}

}  // namespace tunewright::track
