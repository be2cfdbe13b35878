#include "tuner/evaluate/trial_log.h"

#include <fmt/format.h>

#include "tuner/evaluate/target.h"
#include "tuner/evaluate/time_sheet.h"
#include "tuner/support/shell.h"

namespace tunewright::inline evaluate {

std::int64_t TrialLog::begin_run(const Run& run, Command alone) {
  return alone_.emplace(database_.add_run(run), std::move(alone)).first->first;
}

std::optional<Trial> TrialLog::reuse(const std::string& key, double limit_seconds,
                                     const std::string& audit_rules) {
  const TimeSheet::Scope entry(Activity::storing);
  std::optional<Trial> trial = database_.find_trial(key);
  if (!trial || (trial->status == Status::timed_out && trial->run_limit_seconds < limit_seconds)) {
    return std::nullopt;
  }
  if (!trial->rejected_under.empty() && trial->rejected_under != audit_rules) return std::nullopt;
  if (trial->configuration && !new_.contains(key)) reused_.insert(key);
  return trial;
}

void TrialLog::add(std::int64_t run, const Trial& trial) {
  const TimeSheet::Scope entry(Activity::storing);
  database_.put_trial(run, trial);
  if (trial.configuration) {
    new_[trial.key] = trial.status;
    new_runs_.insert(run);
  }
  warn_once(alone_.at(run), trial);
}

void TrialLog::revoke(std::int64_t run, const std::string& key, Status status,
                      const std::string& message, const std::string& audit_rules) {
  Trial trial = *database_.find_trial(key);
  trial.status = status;
  trial.message = message;
  trial.rejected_under = audit_rules;
  trial.time_ms.reset();
  database_.put_trial(run, trial);
  if (new_.contains(key)) new_[key] = status;
}

// A sweep may fail a thousand times in the same way, and the database has them all.
void TrialLog::warn_once(const Command& alone, const Trial& trial) {
  if (trial.throttled && warned_.emplace(alone, "throttled").second) {
    listener_.warn(
        "the device stays under 75% of its nominal clock; such trials are marked "
        "'throttled'");
  }
  const std::string status(name_of(trial.status));
  if (trial.status == Status::ok || !trial.configuration || !warned_.emplace(alone, status).second)
    return;
  Command command = alone;
  for (const NamedValues& values : {trial.workload, *trial.configuration}) {
    for (const auto& value : values) command.push_back(to_text(NamedValues{value}));
  }
  listener_.warn(fmt::format("{}: the first {} is {}: {}\nTo run it alone: {}",
                             describe_workload(trial.kernel, trial.workload), status,
                             to_text(*trial.configuration), trial.message, shell_line(command)));
}

void TrialLog::skip(const Trial& trial) {
  const std::string subject = describe_workload(trial.kernel, trial.workload);
  if (!warned_.emplace(Command{subject}, "skipped").second) return;
  listener_.warn(fmt::format("{}: this machine could not try {}, so the next run will: {}", subject,
                             to_text(*trial.configuration), first_error(trial.message)));
}

StatusCounts TrialLog::counts() const {
  StatusCounts counts{};
  for (const auto& [key, status] : new_) ++counts[static_cast<std::size_t>(status)];
  return counts;
}

}  // namespace tunewright::inline evaluate
