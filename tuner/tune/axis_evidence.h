#pragma once

#include <map>
#include <optional>
#include <vector>

#include "tuner/cache/tuning_cache.h"

namespace tunewright::inline tune {

// A check that could not be made says nothing of the code, so it is neither of the others.
enum class Finding { passed, failed, unmade };

// What the checks of one configuration found along one axis.
class AxisEvidence {
 public:
  explicit AxisEvidence(double tuned) : tuned_(tuned), findings_{{tuned, Finding::passed}} {}

  void add(double value, Finding finding) { findings_[value] = finding; }

  // A failure with a pass beyond it. Then the fault is no matter of size, as when all odd sizes
  // fail, and nothing between two checks can be trusted. Most code passes at 0, so that is no pass.
  std::optional<double> interleaved_failure() const;

  // The unbroken run of passes around the tuned value.
  Interval checked_interval() const;

  bool has_failure_up_to(double value) const;

  struct Stretch {
    Interval interval;  // all values between the passes on either side
    double failed_at;   // the nearest to the tuned value
  };
  std::vector<Stretch> failed_stretches(const CachedAxis& axis) const;

 private:
  double tuned_;
  std::map<double, Finding> findings_;
};

}  // namespace tunewright::inline tune
