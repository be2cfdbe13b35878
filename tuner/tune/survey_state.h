// What the parts of a survey of sizes share.
#pragma once

#include "tuner/space/probe_sizes.h"
#include "tuner/tune/size_survey.h"

namespace tunewright::inline tune {

// The winner, or whatever the default is at each size.
struct SurveySubject {
  const Contender* contender = nullptr;  // none for the default
  std::map<std::size_t, AxisEvidence> axes;
  std::set<Workload> past_failures;
  std::map<Workload, Probe> probes;
  SizeVerdict verdict;
  double growth = 1;  // the most that has passed
};

struct SurveyState {
  NamedValues named(const Workload& workload) const { return spec.name_workload(workload); }
  const CachedAxis& cached_axis(std::size_t axis) const;
  AxisProbes::Allowed allowed_for(const SurveySubject& subject) const;
  const Probe& check(SurveySubject& subject, const Workload& workload);

  // For a workload on which the winner has failed. `axis` is for the advice.
  void reject_if_default_passes(const Workload& workload, const std::string& axis);

  const VariantEvaluator& evaluator;
  ProbeRunner& runner;
  const KernelDefinition& kernel;
  const Spec& spec;
  const Workload& tuned;
  const Contender& winner;
  bool incumbent_works;
  std::vector<SurveySubject> subjects;  // the winner, then the default if that works
};

// Throws Disqualified.
[[noreturn]] void reject_at(const Contender& contender, const Workload& workload, Reply reply);

}  // namespace tunewright::inline tune
