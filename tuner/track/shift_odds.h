// The statistical test behind `track check`: could noise alone have made these runs?
//
// The noise of a series is whatever its other runs show, so spikes, skew and a second level are
// all noise, as often as they have been seen. The test draws a line, notes which runs are above
// it, and asks how often the noise gets that far. All values are on a log scale.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace tunewright::track {

struct ShiftQuestion {
  std::vector<double> runs;   // in order, as distances from a level; a shift is upwards
  std::vector<double> known;  // the runs that show that level, as distances from it; may be none
  std::vector<double> noise;  // those and other runs, each as its distance from its own level
  double margin = 0;          // a shift this small is no news
  bool opens_series = false;  // no run came before `runs`, so they are no burst
};

// The log of the odds that most of the runs have moved upwards. These are the highest odds that the
// runs have reached on the way, so what was once shown stays shown.
double log_odds_of_shift(const ShiftQuestion& question);

// The log of the odds that streaks of runs above `line` have become more common.
double log_odds_of_more_streaks(const ShiftQuestion& question, double line);

// The most evidence that so many high runs can give, however high they are.
double log_odds_against_burst(std::size_t runs);

// A standard deviation that takes in a second level, but no rare spikes.
double spread_of(std::span<const double> noise);

}  // namespace tunewright::track
