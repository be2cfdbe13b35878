// The options that `tune` and `compile` share.
#pragma once

#include <sched.h>

#include <vector>

#include "tuner/cli/options.h"

namespace tunewright {

// Not the machine's: a batch system may have given this job only some of its cores.
inline std::size_t usable_cores() {
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

template <class Settings>
void add_sweep_options(Options& options, std::vector<std::string>& workloads, Settings& settings) {
  options
      .add("--workload", workloads,
           "Use these values of an axis in place of the spec's; may be repeated")
      .shown_as("AXIS=VALUE,...")
      .one_at_a_time();
  options.add("--budget", settings.budget, "Configurations for each workload, the default included")
      .within(1);
  options.add("--seed", settings.seed, "Of the search [0]").within(0, 2e19);
  settings.jobs = usable_cores();
  options.add("-j,--jobs", settings.jobs, "Compilers at a time [all cores]").within(1, 4096);
}

}  // namespace tunewright
