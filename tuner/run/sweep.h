// The search over one group of workloads: proposals are compiled ahead, then verified and timed.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "tuner/run/test_bed.h"
#include "tuner/run/trial_log.h"
#include "tuner/search/strategy.h"

namespace tunewright {

struct Measured {
  Contender contender;
  std::vector<Trial> trials;      // in the order of the group's workloads, up to a failure
  std::optional<double> seconds;  // their geometric mean, if all are ok
};

struct SweepResult {
  Measured incumbent;
  std::vector<Measured> others;
};

struct SweepPlan {
  const Space& space;
  Strategy& strategy;
  std::size_t budget;
  double deadline;  // by now_seconds(); the incumbent is measured even after it
};

// Is told how the sweep stands, several times a second.
using SweepWatcher = std::function<void(Progress)>;

SweepResult sweep(TestBed& bed, const SweepPlan& plan, CompilePool& pool, TrialLog& log,
                  const SweepWatcher& watch);

}  // namespace tunewright
