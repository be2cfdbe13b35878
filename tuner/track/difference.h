// How far apart one benchmark's two times are, and how well that is known. On a log scale.
#pragma once

#include <span>
#include <vector>

#include "tuner/track/compare.h"

namespace tunewright::track {

struct Variance {
  double value = 0;
  double freedom = 0;  // the degrees of freedom of this estimate
};

struct Difference {
  double shift = 0;  // positive is slower
  Variance variance;
  bool noise_assumed = false;

  double t() const;
};

std::vector<double> sorted_logs(const BenchmarkResult& result);

Difference difference_of(const ResultPair& pair);
// Of two sets of repetitions, which are sorted.
Difference difference_of(std::span<const double> before, std::span<const double> after);

// Corrects each variance by what the rest of the suite shows. A few repetitions say little of their
// noise, so it is drawn towards the others'. And whole runs differ by more than their repetitions
// do, which shows in how far the shifts scatter.
std::vector<Variance> variances_within_suite(const std::vector<Difference>& differences);

// The value that Student's t exceeds with this chance.
double student_quantile(double chance, double freedom);

}  // namespace tunewright::track
