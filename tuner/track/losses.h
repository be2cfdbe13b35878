// Whether a series' last runs are worse than a level that it should keep.
#pragma once

#include <optional>

#include "tuner/track/levels.h"

namespace tunewright::track {

// The runs up to `index` were found in order, and so was this level for those that follow.
struct AcceptedLevel {
  std::size_t index = 0;
  double level = 0;
};

struct Loss {
  double before = 0;        // the level to keep, as a value of the metric
  double after = 0;         // the level of the bad runs
  std::size_t kept_to = 0;  // the end of the runs that had the level to keep
  std::size_t onset = 0;    // the first of the bad runs that last until now
  double evidence = 0;      // the log of the odds that it is no noise
  bool sure = false;        // it has the evidence that was asked for, and has lasted
};

struct LossQuestion {
  const Levels& levels;
  std::span<const Change> changes;
  std::optional<AcceptedLevel> accepted;
  double needed_evidence = 0;

  std::size_t first_unaccepted() const { return accepted ? accepted->index + 1 : 0; }
};

// A sure loss against the best level that has one, or else the likeliest loss that is worth a look.
// Whatever happened between that level and the last runs plays no part.
std::optional<Loss> find_lasting_loss(const LossQuestion& question);

// Bad runs that keep coming back between good ones, far more often than they used to.
std::optional<Loss> find_recurring_loss(const LossQuestion& question);

}  // namespace tunewright::track
