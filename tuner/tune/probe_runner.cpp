#include "tuner/tune/probe_runner.h"

#include <unistd.h>

#include <algorithm>

#include "tuner/space/probe_sizes.h"
#include "tuner/support/errors.h"

namespace tunewright::inline tune {

bool ProbeRunner::allows(const Contender& contender, const Workload& workload) const {
  const Target& target = evaluator_.target();
  try {
    return rules_.allows(evaluator_.parameters_of(contender), target.spec.name_workload(workload),
                         target.device.attributes) &&
           target.spec.unmet_requirement(workload, target.device.attributes) == nullptr &&
           (contender.is_baseline || Space(target.spec, {workload}, target.device.attributes)
                                             .violated(contender.configuration) == nullptr);
  } catch (const ExpressionError&) {
    return false;
  }
}

bool ProbeRunner::allows_default(const Workload& workload) const {
  if (evaluator_.incumbent().is_baseline) return allows(evaluator_.incumbent(), workload);
  const std::optional<NamedValues> named = rules_.default_at(
      evaluator_.target().spec.name_workload(workload), evaluator_.target().device.attributes);
  return named && allows({values_of(*named)}, workload);
}

bool ProbeRunner::fits_memory(const Workload& workload) const {
  constexpr double kShare = 0.125;
  const Target& target = evaluator_.target();
  double memory =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (target.device.model.memory_bytes > 0)
    memory = std::min(memory, static_cast<double>(target.device.model.memory_bytes));
  try {
    return !is_larger_than_tuned(workload) ||
           buffer_bytes(target.spec, target.bind(evaluator_.incumbent().configuration, workload)) <=
               kShare * memory;
  } catch (const ExpressionError&) {
    return false;
  }
}

// The audit has tried the tight layout at the tuned size, and these have every kind of tail.
bool ProbeRunner::is_small(const Workload& workload) const {
  constexpr double kSmallBytes = 16 << 20;
  return buffer_bytes(evaluator_.target().spec,
                      evaluator_.target().bind(evaluator_.incumbent().configuration, workload)) <=
         kSmallBytes;
}

bool ProbeRunner::is_larger_than_tuned(const Workload& workload) const {
  const Workload& tuned = evaluator_.group().workloads[0];
  for (std::size_t i = 0; i < tuned.size(); ++i) {
    if (std::holds_alternative<std::string>(tuned[i]) ||
        std::holds_alternative<std::string>(workload[i]))
      continue;
    if (std::abs(to_double(workload[i])) > std::abs(to_double(tuned[i]))) return true;
  }
  return false;
}

const Contender* ProbeRunner::default_at(const Workload& workload) {
  if (!allows_default(workload)) return nullptr;
  const Contender& incumbent = evaluator_.incumbent();
  if (incumbent.is_baseline) return &incumbent;
  const Configuration configuration = values_of(*rules_.default_at(
      evaluator_.target().spec.name_workload(workload), evaluator_.target().device.attributes));
  if (configuration == incumbent.configuration) return &incumbent;
  if (!other_defaults_.contains(configuration))
    other_defaults_.emplace(configuration, evaluator_.submit({configuration})[0]);
  return &other_defaults_.at(configuration);
}

const Contender* ProbeRunner::stand_in_at(const Workload& workload) {
  if (const Contender* found = default_at(workload)) return found;
  return allows(evaluator_.incumbent(), workload) ? &evaluator_.incumbent() : nullptr;
}

Probe ProbeRunner::check_default(const Workload& workload) {
  const Contender* contender = default_at(workload);
  return contender != nullptr ? check(*contender, workload) : Probe{};
}

Probe ProbeRunner::check_stand_in(const Workload& workload) {
  const Contender* contender = stand_in_at(workload);
  return contender != nullptr ? check(*contender, workload) : Probe{};
}

Probe ProbeRunner::check(const Contender& contender, const Workload& workload) {
  const std::tuple key{contender.is_baseline, contender.configuration, workload};
  if (!probes_.contains(key)) probes_.emplace(key, check_again(contender, workload));
  Probe probe = probes_.at(key);
  probe.contender = &contender;
  return probe;
}

void ProbeRunner::release() {
  if (held_) evaluator_.release(lane_, *std::exchange(held_, std::nullopt));
}

// What the spec cannot state for a workload is nobody's failure, like that of the reference.
Reply ProbeRunner::ask(Request::Action action, const Contender& contender, const Workload& workload,
                       const Variation& variation) {
  if (held_ != workload) release();
  held_ = workload;
  try {
    return evaluator_.run(lane_, action, contender, workload, variation);
  } catch (const ExpressionError& error) {
    return {.status = Status::launch_failed, .message = error.what(), .error = Reply::Error::input};
  } catch (const InputError& error) {
    return {.status = Status::launch_failed, .message = error.what(), .error = Reply::Error::input};
  }
}

// An output may equal its poison by chance, but then it does not follow the poison.
bool ProbeRunner::shows_poison(const Contender& oracle, const Workload& workload,
                               Variation variation) {
  variation.oracle_data = variation.data;
  variation.data.poison = CheckData::Poison::high;
  return std::ranges::any_of(ask(Request::Action::contrast, oracle, workload, variation).outputs,
                             &OutputTraits::differs);
}

bool ProbeRunner::leaves_tuned_outputs_unwritten() {
  if (!leaves_tuned_outputs_unwritten_) {
    leaves_tuned_outputs_unwritten_ =
        evaluator_.incumbent_is_oracle() &&
        shows_poison(evaluator_.incumbent(), evaluator_.group().workloads[0], {});
  }
  return *leaves_tuned_outputs_unwritten_;
}

// A larger workload may need more time, and gather more rounding errors, than the spec allows for.
Finding ProbeRunner::judge(const Reply& reply, bool is_own_oracle, bool is_larger) const {
  if (reply.status == Status::ok) return Finding::passed;
  const bool is_excused =
      reply.machine_failed || reply.error != Reply::Error::none ||
      (reply.oracle_failed && !is_own_oracle) ||
      (is_larger && (reply.status == Status::timed_out || reply.may_be_rounding));
  return is_excused ? Finding::unmade : Finding::failed;
}

Probe ProbeRunner::check_again(const Contender& contender, const Workload& workload) {
  // A reference that was not written for this workload may never end.
  constexpr double kLeastSeconds = 10, kTimesTheTuned = 100;
  const bool outliers = findings_.needs_outliers, is_larger = is_larger_than_tuned(workload);
  Variation variation{
      .data = {.draw = outliers ? kFirstDrawWithOutliers : 0,
               .outliers = outliers,
               .uses_capture = false},
      .copy = 2,
      .oracle_seconds = std::max(kLeastSeconds, kTimesTheTuned * findings_.check_seconds)};
  bool is_own_oracle = false;
  if (evaluator_.incumbent_is_oracle()) {
    variation.oracle = stand_in_at(workload);
    if (variation.oracle == nullptr) return {};
    is_own_oracle = variation.oracle->is_baseline == contender.is_baseline &&
                    variation.oracle->configuration == contender.configuration;
    if (!is_own_oracle && check(*variation.oracle, workload).finding != Finding::passed) return {};
  }

  Probe probe{.reply = ask(Request::Action::check, contender, workload, variation),
              .contender = &contender};
  probe.leaves_outputs_unwritten = is_own_oracle && probe.reply.oracle_left_poison &&
                                   shows_poison(contender, workload, variation);
  if (probe.leaves_outputs_unwritten && !leaves_tuned_outputs_unwritten()) {
    probe.reply = {Status::wrong_result,
                   "it leaves outputs unwritten, which it writes at the tuned size"};
  }
  if (probe.reply.status == Status::ok && !is_larger && is_small(workload)) {
    variation.data.poison = CheckData::Poison::high;
    variation.layout = tightest_layout(evaluator_, contender, findings_);
    probe.reply = ask(Request::Action::check, contender, workload, variation);
    probe.reply.message =
        "with its buffers as tight and as little aligned as they may be: " + probe.reply.message;
  }
  probe.finding = judge(probe.reply, is_own_oracle, is_larger);
  probe.reply.oracle_failed = false;
  probe.reply.message = "at " + to_text(evaluator_.target().spec.name_workload(workload)) + ": " +
                        probe.reply.message;
  return probe;
}

}  // namespace tunewright::inline tune
