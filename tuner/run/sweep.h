// The search over one group of workloads: proposals are compiled ahead, then verified and timed.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "tuner/run/proposals.h"
#include "tuner/run/trial_runner.h"
#include "tuner/run/warm_start.h"

namespace tunewright {

struct SweepResult {
  Measured incumbent;
  std::vector<Measured> others;
};

struct SweepPlan {
  StrategyKind strategy;
  SearchLimits limits;
  std::uint64_t seed;
  std::span<const Archive> archives;  // to start from, besides the run's own database
};

// Is told how the sweep stands, several times a second.
using SweepWatcher = std::function<void(Progress)>;

class Sweep {
 public:
  // Sets the compilers to work on the incumbent, and unless `out_of_time` on the first batch.
  Sweep(TestBed& bed, const Space& space, const SweepPlan& plan, CompilePool& pool, TrialLog& log,
        bool out_of_time);

  // `deadline` is by now_seconds(). The incumbent is measured even after it.
  SweepResult run(double deadline, SweepWatcher watch);

 private:
  Proposals plan_proposals(const SweepPlan& plan);
  std::vector<Timings> gather_sources(std::span<const Archive> archives) const;
  std::vector<Point> next_batch();
  void enqueue(const std::vector<Point>& points);
  void measure_incumbent();
  std::optional<Contender> take_ready();
  Measured measure(const Contender& contender);
  void collect_stored();
  void report(std::string_view phase) const;

  TestBed& bed_;
  const Space& space_;
  SpaceDomain domain_;
  CompilePool& pool_;
  TrialLog& log_;
  TrialRunner runner_;
  Proposals proposals_;
  SweepWatcher watch_;
  std::deque<Contender> queue_;
  SweepResult result_;
  Progress progress_;
};

}  // namespace tunewright
