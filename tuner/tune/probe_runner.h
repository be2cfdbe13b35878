#pragma once

#include <map>

#include "tuner/evaluate/audit.h"
#include "tuner/evaluate/look_up_rules.h"
#include "tuner/tune/axis_evidence.h"

namespace tunewright::inline tune {

struct Probe {
  Finding finding = Finding::unmade;
  Reply reply;
  const Contender* contender = nullptr;
  bool leaves_outputs_unwritten = false;  // of a default that gives the expected outputs
};

// Checks contenders on workloads that were not tuned, each once. Every contender has a copy of its
// code for this, which has seen no other workloads than these, in the order of the calls.
class ProbeRunner {
 public:
  ProbeRunner(VariantEvaluator& evaluator, Lane& lane, const LookUpRules& rules,
              const AuditFindings& findings)
      : evaluator_(evaluator), lane_(lane), rules_(rules), findings_(findings) {}

  // Whether a look-up may give the contender there, or else the default.
  bool allows(const Contender& contender, const Workload& workload) const;
  bool allows_default(const Workload& workload) const;

  // Whether it leaves room for the reference's buffers and the copies that a check takes.
  bool fits_memory(const Workload& workload) const;

  Probe check(const Contender& contender, const Workload& workload);
  Probe check_again(const Contender& contender, const Workload& workload);
  Probe check_default(const Workload& workload);

  // Where no default can run, the incumbent stands in for it.
  Probe check_stand_in(const Workload& workload);

  bool leaves_tuned_outputs_unwritten();

  // Frees the buffers of the last check.
  void release();

 private:
  const Contender* default_at(const Workload& workload);
  const Contender* stand_in_at(const Workload& workload);
  Reply ask(Request::Action action, const Contender& contender, const Workload& workload,
            const Variation& variation);
  bool shows_poison(const Contender& oracle, const Workload& workload, Variation variation);
  bool is_small(const Workload& workload) const;
  bool is_larger_than_tuned(const Workload& workload) const;
  Finding judge(const Reply& reply, bool is_own_oracle, bool is_larger) const;

  VariantEvaluator& evaluator_;
  Lane& lane_;
  const LookUpRules& rules_;
  const AuditFindings& findings_;
  std::map<Configuration, Contender> other_defaults_;
  std::map<std::tuple<bool, Configuration, Workload>, Probe> probes_;
  std::optional<Workload> held_;
  std::optional<bool> leaves_tuned_outputs_unwritten_;
};

}  // namespace tunewright::inline tune
