// When a trial has enough samples, and when a challenger has beaten the default.
#pragma once

#include <span>

namespace tunewright::inline judge {

// `wall_seconds` is all the time spent sampling so far, flushes and restores included. A trial only
// has to rank its configuration well enough to choose finalists. `best_seconds` is the best median
// on this workload so far, or infinity.
bool has_enough_samples(std::span<const double> seconds, double wall_seconds, double best_seconds);

// A round is won only by this much: a smaller lead can come from where the code lies in memory.
struct Margin {
  double relative = 0;
  double seconds = 0;
};

enum class Verdict { undecided, beaten, stays };

// Judges paired rounds after each new one. A challenger that is no faster by the margin is declared
// the winner in under 1 of 1,000 duels, whatever the distribution of the noise.
Verdict judge_duel(std::span<const double> challenger, std::span<const double> incumbent,
                   Margin margin, double wall_seconds);

}  // namespace tunewright::inline judge
