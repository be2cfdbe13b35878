// The search over one group of workloads: proposals are compiled ahead, then verified and timed.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "tuner/evaluate/trial_runner.h"
#include "tuner/tune/other_workloads.h"
#include "tuner/tune/proposals.h"

namespace tunewright::inline tune {

// The winner that the database has for this workload and model of device.
struct Holder {
  Configuration configuration;
  std::string version;  // empty if it won under other conditions than today's
};

struct SweepResult {
  Measured incumbent;
  std::vector<Measured> others;
  std::size_t lanes = 1;
  std::optional<Holder> holder;        // it is among the others
  std::optional<bool> needs_outliers;  // nothing if the search had no cause to find out
  bool races_all = false;              // also those that were slower than the incumbent
};

struct SweepPlan {
  StrategyKind strategy;
  SearchLimits limits;
  std::uint64_t seed;
  std::span<const Archive> archives;  // to start from, besides the run's own database
  std::size_t lanes;
  std::optional<Holder> holder;  // it is measured first, and whatever the limits
  OtherWorkloads* others = nullptr;
  std::optional<std::vector<Configuration>> shortlist;  // tried in place of a search
};

PoolSize pool_size(const CompilePool& pool, const Toolchain& toolchain, std::size_t lanes);

class Sweep {
 public:
  // Sets the compilers to work on the incumbent, and unless `out_of_time` on the first batch.
  Sweep(VariantEvaluator& evaluator, const Space& space, const SweepPlan& plan, CompilePool& pool,
        TrialLog& log, bool out_of_time);

  // By now_seconds(); later calls change nothing. The incumbent is measured even after it.
  void set_first_deadline(double deadline) { deadline_ = deadline_.value_or(deadline); }

  enum class Step { measured, awaits_compilers, awaits_other_lanes, left_to_other_lanes, ended };
  // Measures one contender, if one is ready. Several lanes may be in it at once.
  Step step(Lane& lane);

  // Once it has ended.
  std::vector<Configuration> tried() const;
  SweepResult conclude(Lane& lane);

  Progress progress(std::string_view phase) const;

 private:
  Proposals plan_proposals(const SweepPlan& plan);
  std::vector<Timings> gather_sources(const SweepPlan& plan) const;
  Proposals propose_shortlist(const SweepPlan& plan);
  std::vector<Point> next_batch(std::size_t size);
  void enqueue(const std::vector<Point>& points);
  bool is_verifiable() const;
  void measure_holder(Lane& lane);
  void refill();
  void employ_idle_compilers();
  Measured measure(Lane& lane, const Contender& contender);

  VariantEvaluator& evaluator_;
  const Space& space_;
  SpaceDomain domain_;
  CompilePool& pool_;
  TrialLog& log_;
  TrialRunner runner_;
  Proposals proposals_;
  std::optional<double> deadline_;
  enum class Incumbent { waiting, running, measured } incumbent_ = Incumbent::waiting;
  std::size_t running_ = 0;
  std::deque<Contender> queue_;
  SweepResult result_;
  Progress progress_;
};

}  // namespace tunewright::inline tune
