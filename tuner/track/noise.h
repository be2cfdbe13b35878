// The run-to-run noise of a benchmark, on a log scale.
#pragma once

#include <array>
#include <cstddef>
#include <span>

namespace tunewright::track {

// Two heavy-tailed modes and a floor for spikes. The second mode is what a benchmark's skew, or its
// second level, needs; it has no weight unless the values call for it.
struct Noise {
  struct Mode {
    double weight = 0;
    double centre = 0;
    double scale = 1;
  };

  std::array<Mode, 2> modes;
  double spike_scale = 1;

  double density(double value) const;
  double spike_density(double value) const;
};

struct NoiseFit {
  Noise noise;
  double shift = 0;        // of the values from the split on
  double shift_error = 0;  // its standard error
  double score = 0;        // the log likelihood, less the price of a second mode
};

// The best account of `values` as noise that moves by a constant at `split`, or that stays where it
// is if `split` is their number. `hint` is one more place to start the search from.
NoiseFit fit_noise(std::span<const double> values, std::size_t split, const Noise* hint = nullptr);

// The log likelihood that a fitted shift must gain to make up for all that it might have been.
double price_of_shift(double shift, double error);

// The mean of the middle half of three values or more. A median would jump between two modes.
double level_of(std::span<const double> values);

// The standard deviation that the median absolute deviation implies.
double robust_deviation(std::span<const double> values);

// The same by the moves from each value to the next, so that steps and drifts add nothing.
double deviation_of_moves(std::span<const double> values);

}  // namespace tunewright::track
