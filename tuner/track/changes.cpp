#include "tuner/track/changes.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "tuner/track/drift.h"
#include "tuner/track/log_scale.h"
#include "tuner/track/noise.h"
#include "tuner/track/ranks.h"
#include "tuner/track/step.h"

namespace tunewright::track {
namespace {

// Runs further from a step than this seldom matter to it.
constexpr std::size_t kReach = 100;
constexpr double kPlainRankScore = 4;
constexpr double kLingeringReach = 2;

// A coarse clock gives a few values again and again, and chance then lines them up like levels.
// Each is spread over the tick that it stands for, the same way every time.
std::vector<double> without_ticks(std::vector<double> values) {
  std::vector<double> moves;
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (values[i] != values[i - 1]) moves.push_back(std::abs(values[i] - values[i - 1]));
  }
  const double moving = static_cast<double>(moves.size()) / static_cast<double>(values.size() - 1);
  if (moves.size() < 4 || moving < 0.1 || moving > 0.85) return values;
  std::ranges::sort(moves);
  const double tick = moves[moves.size() / 4];
  std::mt19937 random;
  for (double& value : values) value += tick * (std::ldexp(random(), -32) - 0.5);
  return values;
}

// Steps that are each judged between their neighbours.
class Staircase {
 public:
  Staircase(std::span<const double> values, double least_shift)
      : values_(values), least_shift_(least_shift) {
    for (const std::size_t index : propose_steps(values)) steps_.push_back({.index = index});
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      const std::size_t proposed = steps_[i].index;
      weigh(i);
      // The step before it was weighed with runs that belong to the next level.
      if (i > 0 && steps_[i].index < proposed && stands(i) && !stands(i - 1)) weigh(i - 1);
    }
  }

  // The weakest goes first, which gives its neighbours more runs to rest on.
  void drop_weak_steps() {
    while (!steps_.empty()) {
      std::size_t i = 0;
      for (std::size_t other = 1; other < steps_.size(); ++other) {
        if (standing(other) < standing(i)) i = other;
      }
      if (stands(i)) return;
      steps_.erase(steps_.begin() + static_cast<std::ptrdiff_t>(i));
      if (i > 0) weigh(i - 1);
      if (i < steps_.size()) weigh(i);
    }
  }

  // Noise that lingers from run to run looks like steps, and shows only once steps are taken out.
  // Lingering noise keeps within a few of its moves from run to run. What goes further is a drift,
  // whose steps must stay.
  void discount_lingering_noise() {
    const double reach = kLingeringReach * deviation_of_moves(values_);
    while (!steps_.empty()) {
      const double found = redundancy(residuals(), steps_.size());
      if (found < 1.05 * tempering_) return;
      const std::vector<Step> undiscounted = steps_;
      tempering_ = found;
      for (std::size_t i = 0; i < steps_.size(); ++i) weigh(i);
      drop_weak_steps();
      if (robust_deviation(residuals()) <= reach) continue;
      steps_ = undiscounted;
      return;
    }
  }

  std::vector<Change> changes(std::span<const double> values) const {
    std::vector<Change> changes;
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      const Step& step = steps_[i];
      const double before = i > 0 ? changes.back().after : level_of(values.first(step.index));
      changes.push_back({.index = step.index,
                         .earliest = step.earliest,
                         .latest = step.latest,
                         .before = before,
                         .after = level_of(values.subspan(step.index, end_of(i) - step.index)),
                         .evidence = step.evidence});
    }
    return changes;
  }

 private:
  std::size_t begin_of(std::size_t i) const { return i > 0 ? steps_[i - 1].index : 0; }
  std::size_t end_of(std::size_t i) const {
    return i + 1 < steps_.size() ? steps_[i + 1].index : values_.size();
  }

  // Whether it is large enough and borders on no mere burst, and then its evidence.
  std::pair<bool, double> standing(std::size_t i) const {
    const Step& step = steps_[i];
    const bool lasting = step.index - begin_of(i) >= kLastingRuns &&
                         (i + 1 == steps_.size() || end_of(i) - step.index >= kLastingRuns);
    return {lasting && step.ranks_agree && std::abs(step.shift) >= least_shift_, step.evidence};
  }

  bool stands(std::size_t i) const { return standing(i) >= std::pair(true, kLeastEvidence); }

  std::vector<double> residuals() const {
    std::vector<double> left(values_.begin(), values_.end());
    for (std::size_t i = 0, begin = 0; i <= steps_.size(); ++i) {
      const std::size_t end = i < steps_.size() ? steps_[i].index : left.size();
      const std::span level = std::span(left).subspan(begin, end - begin);
      const double middle = level_of(level);
      for (double& value : level) value -= middle;
      begin = end;
    }
    return left;
  }

  Step weigh_within(std::size_t begin, std::size_t end, std::size_t guess) const {
    Step step = weigh_step(values_.subspan(begin, end - begin), guess - begin, tempering_);
    for (std::size_t* place : {&step.index, &step.earliest, &step.latest}) *place += begin;
    return step;
  }

  void weigh(std::size_t i) {
    const std::size_t begin = begin_of(i), end = end_of(i), guess = steps_[i].index;
    const std::size_t near_begin = guess - std::min(guess - begin, kReach);
    const std::size_t near_end = std::min(end, guess + kReach);
    steps_[i] = weigh_within(near_begin, near_end, guess);
    // A drift may be too slow to show within reach.
    if (near_end - near_begin < end - begin && !stands(i) &&
        split_scores(values_.subspan(begin, end - begin))[guess - begin] > kPlainRankScore) {
      steps_[i] = weigh_within(begin, end, guess);
    }
  }

  std::span<const double> values_;
  double least_shift_;
  double tempering_ = 1;
  std::vector<Step> steps_;
};

// A level too short to be found may lie between a step's two, and its range must hold that too.
void widen_over_short_levels(std::span<const double> values, std::vector<Change>& changes) {
  constexpr std::size_t kNearRuns = 20;
  constexpr double kFarDeviations = 3;
  for (std::size_t i = 0; i < changes.size(); ++i) {
    Change& step = changes[i];
    if (step.kind != Change::Kind::step) continue;
    const std::size_t begin = i > 0 ? changes[i - 1].latest : 0;
    const std::size_t end = i + 1 < changes.size() ? changes[i + 1].earliest : values.size();
    const double far =
        kFarDeviations *
        robust_deviation(values.first(step.index).last(std::min(step.index, kNearRuns)));
    const double sign = step.after > step.before ? 1 : -1;
    const auto lies_between = [&](double value) {
      return sign * (value - step.before) > far && sign * (step.after - value) > far;
    };
    while (step.earliest > begin + 1 && step.earliest + kLastingRuns > step.index &&
           lies_between(values[step.earliest - 1])) {
      --step.earliest;
    }
    while (step.latest + 1 < std::min(end, step.index + kLastingRuns) &&
           lies_between(values[step.latest])) {
      ++step.latest;
    }
  }
}

}  // namespace

std::vector<Change> detect_changes(std::span<const double> values, double least_percent) {
  if (values.size() < 2 * kShortestLevel) return {};
  const LogScale scale(values);
  std::vector<double> logs(values.begin(), values.end());
  for (double& value : logs) value = scale.to_log(value);

  const std::vector<double> smooth = without_ticks(logs);
  Staircase staircase(smooth, std::log1p(least_percent / 100));
  staircase.drop_weak_steps();
  staircase.discount_lingering_noise();
  std::vector<Change> changes = join_drifts(smooth, staircase.changes(logs));
  widen_over_short_levels(smooth, changes);
  for (Change& change : changes) {
    change.before = scale.from_log(change.before);
    change.after = scale.from_log(change.after);
  }
  return changes;
}

double percent_change(double before, double after) {
  return after == before ? 0 : 100 * (after - before) / std::abs(before);
}

}  // namespace tunewright::track
