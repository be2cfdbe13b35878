#include "tuner/evaluate/trial_runner.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "tuner/evaluate/time_sheet.h"
#include "tuner/judge/statistics.h"
#include "tuner/support/errors.h"

namespace tunewright::inline evaluate {

TrialRunner::TrialRunner(const VariantEvaluator& evaluator, TrialLog& log)
    : evaluator_(evaluator),
      workloads_(evaluator.group().workloads),
      log_(log),
      audit_rules_(evaluator.audit_rules()),
      fastest_(workloads_.size(), std::numeric_limits<double>::infinity()) {}

Measured TrialRunner::measure(Lane& lane, const Contender& contender) {
  evaluator_.await_builds(contender);
  Measured measured{contender};
  std::vector<double> seconds;
  for (std::size_t i = 0; i < workloads_.size(); ++i) {
    add_trial(lane, measured);
    const Trial& trial = measured.trials.back();
    if (!trial.time_ms) return measured;
    seconds.push_back(*trial.time_ms * 1e-3);
    fastest_[i] = std::min(fastest_[i], seconds.back());
    if (const std::optional<std::string> work = evaluator_.work_key(contender, workloads_[i])) {
      timed_.try_emplace(*work,
                         Timed{evaluator_.describe(contender), trial.samples_ms, trial.conditions});
    }
  }
  measured.seconds = geometric_mean(seconds);
  return measured;
}

bool TrialRunner::is_stored(const Contender& contender) const {
  return std::ranges::all_of(workloads_, [&](const Workload& workload) {
    return log_.database().find_trial(evaluator_.trial_key(contender, workload)).has_value();
  });
}

void TrialRunner::add_trial(Lane& lane, Measured& measured) {
  const Contender& contender = measured.contender;
  const std::size_t workload = measured.trials.size();
  const Spec& spec = evaluator_.target().spec;
  if (const Build& build = finished(contender.build); build.source_at_fault) {
    throw InputError(fmt::format("{}: the source does not compile, whatever the configuration:\n{}",
                                 spec.file.string(), build.message));
  }
  Trial& trial = measured.trials.emplace_back(
      Trial{.key = evaluator_.trial_key(contender, workloads_[workload]),
            .context = evaluator_.context(workloads_[workload]),
            .kernel = spec.name,
            .workload = spec.name_workload(workloads_[workload]),
            .configuration = evaluator_.parameters_of(contender),
            .cold_cache = spec.cold_cache,
            .run_limit_seconds = spec.timeouts.run_seconds,
            .code_hash = finished(contender.build).compiled.code_hash,
            .version = evaluator_.version(contender)});
  if (auto stored = log_.reuse(trial.key, trial.run_limit_seconds, audit_rules_)) {
    trial = std::move(*stored);
    return;
  }
  has_run_anything_ = true;
  const Reply outcome = verify_and_time(lane, contender, workload, trial);
  if (outcome.machine_failed && (outcome.oracle_failed || evaluator_.is_incumbent(contender))) {
    throw EnvironmentError(fmt::format("{}: this machine could not build or run {}: {}",
                                       evaluator_.target().describe(trial.workload),
                                       outcome.oracle_failed && spec.reference ? "the reference"
                                       : contender.is_baseline                 ? "the baseline"
                                                                               : "the default",
                                       outcome.message));
  }
  const bool own_fault = evaluator_.incumbent_is_oracle() && evaluator_.is_incumbent(contender);
  if (outcome.oracle_failed && !own_fault) {
    throw InputError(fmt::format("{}: {} failed on {}: {}", spec.file.string(),
                                 spec.reference ? "the reference" : "the default",
                                 evaluator_.target().describe(trial.workload), outcome.message));
  }
  trial.status = outcome.status;
  trial.message = outcome.message;
  trial.throttled = trial.conditions.throttled();
  if (trial.status == Status::ok)
    trial.time_ms =
        median(trial.samples_ms) * evaluator_.time_weight(contender, workloads_[workload]);
  measured.machine_failed = outcome.machine_failed;
  outcome.machine_failed ? log_.skip(trial) : log_.add(lane.run(), trial);
}

// Equal code is verified like any other, since its hash may not cover all the data that it reads.
Reply TrialRunner::verify_and_time(Lane& lane, const Contender& contender, std::size_t workload,
                                   Trial& trial) {
  const TimeSheet::Scope entry(Activity::verifying);
  const std::optional<std::string> work = evaluator_.work_key(contender, workloads_[workload]);
  const auto twin = work ? timed_.find(*work) : timed_.end();
  const bool has_twin = twin != timed_.end();
  const TrialRuns runs =
      evaluator_.run_trial(lane, contender, workloads_[workload],
                           has_twin ? std::nullopt : std::optional(fastest_[workload]));
  TimeSheet::of_this_thread().rebook(runs.sampling_seconds, Activity::timing);
  for (const double seconds : runs.seconds) trial.samples_ms.push_back(seconds * 1e3);
  trial.conditions = runs.conditions;
  if (!has_twin || runs.reply.status != Status::ok) return runs.reply;

  trial.samples_ms = twin->second.samples_ms;
  trial.conditions = twin->second.conditions;
  log_.count_same_code();
  return {.message = "timed as " + twin->second.who + ", which has the same machine code"};
}

}  // namespace tunewright::inline evaluate
