#pragma once

#include <map>
#include <optional>
#include <vector>

#include "tuner/run/test_bed.h"
#include "tuner/run/trial_log.h"

namespace tunewright {

struct Measured {
  Contender contender;
  std::vector<Trial> trials;      // in the order of the group's workloads, up to a failure
  std::optional<double> seconds;  // their geometric mean, if all are ok
};

// Gets a contender's trials as cheaply as it can: from the database, by verifying it and taking the
// time of the same machine code, or by verifying and timing it.
class TrialRunner {
 public:
  TrialRunner(const TestBed& bed, TrialLog& log);

  Measured measure(Lane& lane, const Contender& contender);
  bool is_stored(const Contender& contender) const;

 private:
  struct Timed {
    std::string who;
    std::vector<double> samples_ms;
    Conditions conditions;
  };

  Trial trial_on(Lane& lane, const Contender& contender, std::size_t workload);

  Reply verify_and_time(Lane& lane, const Contender& contender, std::size_t workload, Trial& trial);

  const TestBed& bed_;
  const std::vector<Workload>& workloads_;
  TrialLog& log_;
  std::vector<double> fastest_;         // by workload
  std::map<std::string, Timed> timed_;  // by TestBed::work_key()
};

}  // namespace tunewright
