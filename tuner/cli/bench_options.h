// The options that `bench` and `nightly` share.
#pragma once

#include "tuner/api/bench_suite.h"
#include "tuner/cli/options.h"

namespace tunewright::inline cli {

inline void add_bench_options(Options& options, BenchOptions& settings,
                              std::vector<std::string>& flags) {
  options.add("specs", settings.specs, "YAML specs, or the names of shipped ones").names_specs();
  options
      .add("--cache", settings.caches,
           "A tuning cache, whose winners `tuned` runs; may be repeated")
      .one_at_a_time();
  options
      .add("--workload", settings.workloads,
           "Use these values of an axis in place of the spec's; may be repeated")
      .shown_as("AXIS=VALUE,...")
      .one_at_a_time();
  options
      .add("--captured", settings.captured,
           "Run the calls that a launcher saved here, on their inputs")
      .shown_as("DIR");
  options.add("--device", settings.device, "A device's index or UUID [0]");
  options.add("-j,--jobs", settings.jobs, "Compilers at a time [all cores]").within(1, 4096);
  options.add_flag("--ignore-stale", settings.ignore_stale,
                   "Run winners that were tuned on other code");
  options.add_google_benchmark_flags(flags);
}

}  // namespace tunewright::inline cli
