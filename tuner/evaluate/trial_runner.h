#pragma once

#include <map>
#include <optional>
#include <vector>

#include "tuner/evaluate/trial_log.h"
#include "tuner/evaluate/variant_evaluator.h"

namespace tunewright::inline evaluate {

struct Measured {
  Contender contender;
  std::vector<Trial> trials;      // in the order of the group's workloads, up to a failure
  std::optional<double> seconds;  // their geometric mean, if all are ok
  bool machine_failed = false;    // so its last trial is not stored, and says nothing of the code
};

// Gets a contender's trials as cheaply as it can: from the database, by verifying it and taking the
// time of the same machine code, or by verifying and timing it.
class TrialRunner {
 public:
  TrialRunner(const VariantEvaluator& evaluator, TrialLog& log);

  Measured measure(Lane& lane, const Contender& contender);
  bool is_stored(const Contender& contender) const;
  bool has_run_anything() const { return has_run_anything_; }

 private:
  struct Timed {
    std::string who;
    std::vector<double> samples_ms;
    Conditions conditions;
  };

  void add_trial(Lane& lane, Measured& measured);

  Reply verify_and_time(Lane& lane, const Contender& contender, std::size_t workload, Trial& trial);

  const VariantEvaluator& evaluator_;
  const std::vector<Workload>& workloads_;
  TrialLog& log_;
  std::string audit_rules_;
  std::vector<double> fastest_;         // by workload
  std::map<std::string, Timed> timed_;  // by VariantEvaluator::work_key()
  bool has_run_anything_ = false;
};

}  // namespace tunewright::inline evaluate
