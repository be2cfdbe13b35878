// What a `tune` has to do, worked out before anything is compiled.
#pragma once

#include <list>
#include <set>
#include <vector>

#include "tuner/tune/binding.h"
#include "tuner/tune/sweep.h"
#include "tuner/tune/tuner.h"

namespace tunewright::inline tune {

// One group of workloads to find a winner for.
struct Task {
  const Target& target;
  WorkloadGroup group;
  Space space;
  std::optional<std::size_t> budget;
  std::size_t planned;  // configurations
  std::string subject;  // for messages: the kernel, the workload and, among several, the model

  std::size_t planned_trials() const { return planned * group.workloads.size(); }
};

// The cards of one model, which share one search for each task.
struct DeviceGroup {
  DeviceGroup(Spec spec, const DeviceInfo& device) : target(std::move(spec), device) {}

  SweepPlan plan_sweep(const Task& task, const TuneOptions& options) const;

  // Records the card's work on this spec, and returns its run.
  std::int64_t begin_run(const DeviceSlot& slot, const KernelDefinition& kernel,
                         TrialLog& log) const;

  Target target;
  bool is_first_device = true;  // whether a command that names no device gets this model
  std::vector<DeviceSlot> slots;
  std::set<std::size_t> compiling_ranks;  // a compiler may need the device, as -march=native does
  std::vector<Task> tasks;
};

// The device groups of one spec, which work at the same time. Specs follow one another.
using Stage = std::list<DeviceGroup>;

// Throws for what is wrong with a spec, a device or an archive.
std::list<Stage> plan_stages(const std::vector<Spec>& specs, const Peers& peers,
                             const TuneOptions& options, const Context& context);

// For a compile pool. The stages and peers must outlive it.
std::vector<Compilers> plan_compilers(const std::list<Stage>& stages, const Peers& peers,
                                      std::optional<std::size_t> jobs_for_each);

}  // namespace tunewright::inline tune
