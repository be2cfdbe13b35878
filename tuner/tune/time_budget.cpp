#include "tuner/tune/time_budget.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tunewright::inline tune {

TimeBudget::TimeBudget(const std::list<Stage>& stages, const TrialLog& log, double started,
                       std::optional<double> time_limit_seconds, const Listener& listener)
    : log_(log),
      end_(started + time_limit_seconds.value_or(std::numeric_limits<double>::infinity())),
      listener_(listener),
      task_started_(started) {
  std::size_t in_later_stages = 0;
  for (const Stage& stage : stages) in_later_stages += stage.front().tasks.size();
  for (const Stage& stage : stages) {
    in_later_stages -= stage.front().tasks.size();
    for (const DeviceGroup& device_group : stage) {
      std::size_t left = device_group.tasks.size() + in_later_stages;
      for (const Task& task : device_group.tasks) {
        tasks_left_[&task] = left--;
        unfinished_.push_back(&task);
        unfinished_trials_ += task.planned_trials();
      }
    }
  }
}

// Each task gets an equal share of the time that is left, and keeps some of it for confirming.
double TimeBudget::search_deadline(const Task& task) const {
  constexpr double kSearchShare = 0.8;
  const double now = now_seconds();
  return now + kSearchShare * (end_ - now) / static_cast<double>(tasks_left_.at(&task));
}

void TimeBudget::report(const Task& task, Progress progress) {
  if (&task != unfinished_.front()) return;
  const double now = now_seconds();
  progress.subject = task.subject;
  progress.total = std::max(task.planned, progress.done);
  // The wait for the first batch says nothing of the pace.
  if (progress.done == 0) task_started_ = now;
  // At this workload's own pace, since a trial of the next size may take a hundred times as long.
  if (const std::size_t timed = log_.new_trials() - trials_before_task_; timed > 0) {
    const std::size_t trials_left = unfinished_trials_ - task.planned_trials() +
                                    (progress.total - progress.done) * task.group.workloads.size();
    progress.seconds_left =
        (now - task_started_) * static_cast<double>(trials_left) / static_cast<double>(timed);
  }
  if (std::isfinite(end_)) {
    const double allowed = std::max(end_ - now, 0.0);
    progress.seconds_left = std::min(progress.seconds_left.value_or(allowed), allowed);
  }
  listener_.progress(progress);
}

void TimeBudget::finish(const Task& task) {
  if (&task == unfinished_.front()) {
    task_started_ = now_seconds();
    trials_before_task_ = log_.new_trials();
  }
  unfinished_.erase(std::ranges::find(unfinished_, &task));
  unfinished_trials_ -= task.planned_trials();
}

}  // namespace tunewright::inline tune
