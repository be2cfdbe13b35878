// What a `tune` has to do, worked out before anything is compiled.
#pragma once

#include <list>
#include <vector>

#include "tuner/run/target.h"
#include "tuner/run/tuner.h"

namespace tunewright {

// One group of workloads to find a winner for.
struct Task {
  const Target& target;
  WorkloadGroup group;
  Space space;
  std::optional<std::size_t> budget;
  std::size_t planned;  // configurations
};

// Throws for what is wrong with a spec, a device or an archive.
std::list<Target> make_targets(std::vector<Spec> specs, const TuneOptions& options,
                               const Listener& listener);

std::vector<Task> plan_tasks(const std::list<Target>& targets, const TuneOptions& options,
                             const Listener& listener);

}  // namespace tunewright
