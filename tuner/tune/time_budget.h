#pragma once

#include <list>
#include <map>
#include <optional>

#include "tuner/tune/tasks.h"

namespace tunewright::inline tune {

// Shares out the time limit, and says how long the command will take.
class TimeBudget {
 public:
  TimeBudget(const std::list<Stage>& stages, const TrialLog& log, double started,
             std::optional<double> time_limit_seconds, const Listener& listener);

  // By now_seconds(), for a search that starts now.
  double search_deadline(const Task& task) const;

  bool is_used_up() const { return now_seconds() >= end_; }

  // Of the tasks that are under way, the listener hears of the first.
  void report(const Task& task, Progress progress);
  void finish(const Task& task);

 private:
  const TrialLog& log_;
  double end_;
  const Listener& listener_;
  std::list<const Task*> unfinished_;
  std::map<const Task*, std::size_t> tasks_left_;  // itself, and those that must follow it
  std::size_t unfinished_trials_ = 0;
  double task_started_;
  std::size_t trials_before_task_ = 0;
};

}  // namespace tunewright::inline tune
