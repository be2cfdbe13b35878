#pragma once

#include <exception>
#include <memory>
#include <vector>

#include "tuner/compile/turns.h"
#include "tuner/evaluate/look_up_rules.h"
#include "tuner/tune/past_failures.h"
#include "tuner/tune/sweep.h"
#include "tuner/tune/time_budget.h"

namespace tunewright::inline tune {

// Hands a device group's work to its lanes as they come free. All take trials of the first task
// that has any left. The lane that ends a search confirms it, while the others go on to the next
// task.
class Schedule {
 public:
  struct Shared {
    const TuneOptions& options;
    const Listener& listener;
    Turns& turns;
    CompilePool& pool;
    TrialLog& log;
    TimeBudget& time_budget;
  };

  Schedule(const DeviceGroup& device_group, KernelDefinition kernel, const Shared& shared);

  // Returns when nothing is left for this lane, with the number of tasks that it decided.
  std::size_t work(Lane& lane);

  // Once all tasks are decided: whether some lack the time of another size's winner. Lanes then
  // share those out.
  bool plan_cross_timing();
  void cross_time(Lane& lane);

  std::vector<TuneResult> take_results();

 private:
  enum class Phase { waiting, beginning, faulty, searching, confirming, decided };
  struct Item {
    const Task& task;
    TuneResult result;
    Phase phase = Phase::waiting;
    std::exception_ptr fault;
    std::unique_ptr<VariantEvaluator> evaluator;
    std::unique_ptr<Sweep> sweep;
    std::vector<CacheEntry> untimed_winners;
  };

  std::optional<Holder> holder_of(const Item& item) const;
  bool tries_only_shortlist(const Task& task) const;
  void begin(Item& item);
  bool search(Item& item, Lane& lane);
  void decide(Item& item, Lane& lane);
  void finish(Item& item);
  void await_tasks_before(const Item& item) const;
  void wait(Activity activity) const;

  const DeviceGroup& device_group_;
  LookUpRules rules_;
  PastFailures past_;
  OtherWorkloads others_;
  std::vector<Decision> stored_;  // for this kernel and model of device, the oldest first
  const Shared& shared_;
  std::vector<Item> items_;
};

}  // namespace tunewright::inline tune
