// A series as levels and noise, so that any two stretches of its runs can be compared.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tuner/track/changes.h"
#include "tuner/track/log_scale.h"
#include "tuner/track/metric.h"
#include "tuner/track/shift_odds.h"

namespace tunewright::track {

// A gain that has held for this many runs is the level to keep, and no longer news.
inline constexpr std::size_t kEstablishedRuns = 10;
// More runs than this add little to a comparison.
inline constexpr std::size_t kMostRunsCompared = 100;

// The runs from `begin` up to, but without, `end`.
struct Stretch {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - begin; }
  bool holds(std::size_t run) const { return begin <= run && run < end; }
};

// A level and the runs that show it. An accepted one has none.
struct KnownLevel {
  Stretch stretch;
  double level = 0;
};

// Its levels and runs are on a log scale, on which more is worse whatever the metric.
class Levels {
 public:
  Levels(std::span<const double> values, std::span<const Change> changes, const Metric& metric);

  std::span<const double> runs(Stretch stretch) const;
  double level(Stretch stretch) const;
  KnownLevel known(Stretch stretch) const { return {stretch, level(stretch)}; }
  double threshold() const { return threshold_; }
  double to_level(double value) const { return sign_ * scale_.to_log(value); }
  double to_value(double level) const { return scale_.from_log(sign_ * level); }

  // The stretches from `first` on that a later run may be held to, oldest first: those in which the
  // series stayed at a level, or at better ones, for kEstablishedRuns. Of a drift, only its best
  // end.
  std::vector<KnownLevel> established(std::size_t first) const;

  // The kEstablishedRuns in a row whose worst run is best, whether or not a change was found there.
  std::optional<KnownLevel> best_window(std::size_t first) const;

  std::size_t size() const { return runs_.size(); }
  std::size_t count_from(double line, Stretch stretch) const;

  // Whether the runs of `tested` are worse, or better, than a known level.
  enum class Direction { worse, better };
  ShiftQuestion question(Stretch tested, Direction direction, const KnownLevel& known) const;

 private:
  void follow_runs_if_misfitted(Stretch stretch);

  LogScale scale_;
  double sign_;
  double threshold_;
  std::vector<double> runs_;
  std::vector<double> fitted_;  // each run's level, by the steps and drifts that were found
};

}  // namespace tunewright::track
