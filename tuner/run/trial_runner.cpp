#include "tuner/run/trial_runner.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "tuner/judge/statistics.h"
#include "tuner/support/errors.h"

namespace tunewright {

TrialRunner::TrialRunner(const TestBed& bed, TrialLog& log)
    : bed_(bed),
      workloads_(bed.group().workloads),
      log_(log),
      fastest_(workloads_.size(), std::numeric_limits<double>::infinity()) {}

Measured TrialRunner::measure(const Contender& contender) {
  Measured measured{contender};
  std::vector<double> seconds;
  for (std::size_t i = 0; i < workloads_.size(); ++i) {
    const Trial& trial = measured.trials.emplace_back(trial_on(contender, i));
    if (!trial.time_ms) return measured;
    seconds.push_back(*trial.time_ms * 1e-3);
    fastest_[i] = std::min(fastest_[i], seconds.back());
    if (const std::optional<std::string> work = bed_.work_key(contender, workloads_[i])) {
      timed_.try_emplace(*work, Timed{bed_.describe(contender), trial.samples_ms, trial.throttled});
    }
  }
  measured.seconds = geometric_mean(seconds);
  return measured;
}

bool TrialRunner::is_stored(const Contender& contender) const {
  return std::ranges::all_of(workloads_, [&](const Workload& workload) {
    return log_.database().find_trial(bed_.trial_key(contender, workload)).has_value();
  });
}

Trial TrialRunner::trial_on(const Contender& contender, std::size_t workload) {
  const Spec& spec = bed_.target().spec;
  Trial trial{.key = bed_.trial_key(contender, workloads_[workload]),
              .context = bed_.context(workloads_[workload]),
              .kernel = spec.name,
              .workload = spec.name_workload(workloads_[workload]),
              .cold_cache = spec.cold_cache,
              .run_limit_seconds = spec.timeouts.run_seconds,
              .code_hash = await(contender.build).compiled.code_hash};
  if (!contender.is_baseline)
    trial.configuration = spec.name_configuration(contender.configuration);

  if (auto stored = log_.reuse(trial.key, trial.run_limit_seconds)) return *stored;
  const Reply outcome = verify_and_time(contender, workload, trial);
  const bool own_fault = bed_.incumbent_is_oracle() && bed_.is_incumbent(contender);
  if (outcome.oracle_failed && !own_fault) {
    throw InputError(fmt::format("{}: {} failed on {}: {}", spec.file.string(),
                                 spec.reference ? "the reference" : "the default",
                                 bed_.target().describe(trial.workload), outcome.message));
  }
  trial.status = outcome.status;
  trial.message = outcome.message;
  if (trial.status == Status::ok) trial.time_ms = median(trial.samples_ms);
  log_.add(trial);
  return trial;
}

Reply TrialRunner::check(const Contender& contender, std::size_t workload) const {
  const TimeSheet::Entry entry(log_.time_sheet(), Activity::verifying);
  return bed_.run(Request::Action::check, contender, workloads_[workload]);
}

// Verified after the samples too: code may go wrong, or skip its work, on later launches only. And
// equal code is verified like any other, since its hash may not cover all the data that it reads.
Reply TrialRunner::verify_and_time(const Contender& contender, std::size_t workload, Trial& trial) {
  Reply reply = check(contender, workload);
  if (reply.status != Status::ok) return reply;

  const std::optional<std::string> work = bed_.work_key(contender, workloads_[workload]);
  if (const auto twin = work ? timed_.find(*work) : timed_.end(); twin != timed_.end()) {
    reply = check(contender, workload);
    if (reply.status != Status::ok) return reply;
    trial.samples_ms = twin->second.samples_ms;
    trial.throttled = twin->second.throttled;
    log_.count_same_code();
    return {.message = "timed as " + twin->second.who + ", which has the same machine code"};
  }

  const TimeSheet::Entry entry(log_.time_sheet(), Activity::timing);
  std::vector<double> seconds;
  const double started = now_seconds();
  while (!has_enough_samples(seconds, now_seconds() - started, fastest_[workload])) {
    reply = bed_.run(Request::Action::sample, contender, workloads_[workload]);
    if (reply.status != Status::ok) return reply;
    seconds.push_back(reply.seconds);
    trial.samples_ms.push_back(reply.seconds * 1e3);
    trial.throttled |= reply.throttled;
  }
  return check(contender, workload);
}

}  // namespace tunewright
