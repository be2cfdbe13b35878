// What a `tune` would do, and roughly how long it would take.
#pragma once

#include "tuner/tune/tuner.h"

namespace tunewright::inline tune {

struct Forecast {
  std::string kernel;
  DeviceModel device;
  NamedValues workload;
  std::size_t trials = 0;  // that the database does not seem to have yet
  std::size_t stored = 0;
  Reply incumbent;  // of the baseline or the default
  std::optional<double> default_ms;
  double seconds = 0;  // on all its cards, without compiling
};

struct DryRun {
  std::vector<Forecast> forecasts;
  std::size_t variants = 0;
  double compile_seconds = 0;  // on all compilers
  double seconds = 0;
};

// Evaluates the specs for many configurations, and tunes among the default and a few others on
// every workload. It stores no trial, and the database may be left out.
DryRun dry_run(const std::vector<Spec>& specs, const Peers& peers, const TuneOptions& options,
               const Context& context);

}  // namespace tunewright::inline tune
