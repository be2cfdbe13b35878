// One configuration on one workload in this very process, where a debugger or a profiler sees it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tuner/compile/context.h"
#include "tuner/spec/spec.h"
#include "tuner/worker/worker.h"

namespace tunewright::inline evaluate {

struct AloneOptions {
  std::vector<std::string> assignments;  // NAME=VALUE, of parameters and axes
  std::vector<std::string> more_flags;
  std::optional<std::string> device;
  bool once = false;  // one launch, and no comparison of its outputs
};

struct AloneResult {
  std::string kernel;
  NamedValues workload;
  NamedValues configuration;
  TrialRuns runs;
};

// What is not assigned comes from the first workload that fits, and from the default.
AloneResult run_alone(Spec spec, const AloneOptions& options, const Context& context);

}  // namespace tunewright::inline evaluate
