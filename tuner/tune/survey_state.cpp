#include "tuner/tune/survey_state.h"

#include <fmt/format.h>

#include <algorithm>

#include "tuner/evaluate/race.h"

namespace tunewright::inline tune {

const CachedAxis& SurveyState::cached_axis(std::size_t axis) const {
  return *std::ranges::find(kernel.axes, spec.axes[axis].name, &CachedAxis::name);
}

AxisProbes::Allowed SurveyState::allowed_for(const SurveySubject& subject) const {
  return [this, contender = subject.contender](const Workload& workload) {
    return contender != nullptr ? runner.allows(*contender, workload)
                                : runner.allows_default(workload);
  };
}

const Probe& SurveyState::check(SurveySubject& subject, const Workload& workload) {
  return subject.probes[workload] = subject.contender != nullptr
                                        ? runner.check(*subject.contender, workload)
                                        : runner.check_default(workload);
}

void SurveyState::reject_if_default_passes(const Workload& workload, const std::string& axis) {
  if (!incumbent_works || evaluator.is_incumbent(winner) ||
      runner.check_stand_in(workload).finding != Finding::passed)
    return;
  Reply reply = subjects[0].probes.at(workload).reply;
  reply.message += fmt::format(
      "\nIf it is not meant for such sizes, say which it serves, as in `constraints: [{} % 4 == "
      "0]`",
      axis);
  reject_at(winner, workload, std::move(reply));
}

void reject_at(const Contender& contender, const Workload& workload, Reply reply) {
  throw Disqualified(contender, workload, std::move(reply), true);
}

}  // namespace tunewright::inline tune
