#pragma once

#include <set>

#include "tuner/spec/spec.h"
#include "tuner/store/database.h"

namespace tunewright::inline tune {

// The workloads on which a kernel's configurations have gone wrong, whatever their code was then.
// An edit may or may not have mended that, so a winner is checked there again.
class PastFailures {
 public:
  PastFailures() = default;
  PastFailures(Database& database, const std::string& kernel, const DeviceModel& device);

  // The latest few that differ from `tuned` only in nearest axes. With `or_default`, those of
  // whatever was the default count too.
  std::set<Workload> near(const Spec& spec, const Workload& tuned,
                          const std::optional<NamedValues>& parameters, bool or_default) const;

 private:
  struct Place {
    std::optional<NamedValues> parameters;
    NamedValues workload;
    bool of_default = false;
  };
  std::vector<Place> places_;  // the oldest first
};

}  // namespace tunewright::inline tune
