#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tuner/compile/compile_pool.h"
#include "tuner/worker/protocol.h"

namespace tunewright::inline evaluate {

// The builds of a spec's reference, setup and verifier, for one group of workloads. What
// waits for one throws InputError if it does not compile.
class HostFunctions {
 public:
  // Files may give all the expected outputs, and leave the reference unused.
  HostFunctions(const Spec& spec, bool needs_oracle)
      : spec_(spec), uses_reference_(spec.reference && needs_oracle) {}

  // Whether a parameter reaches a template argument of theirs, or the type of an argument. If none
  // does, the default's builds serve all configurations.
  static bool vary_with_parameters(const Spec& spec);

  // What to compile, and where each build is to be put.
  std::vector<std::pair<EntryPoint, PendingBuild*>> builds_to_request(const Bindings& bindings);

  bool are_built() const;
  void await_builds() const;
  std::string fingerprint() const;

  // The setup's and the verifier's. Any right reference gives the same verdicts.
  std::vector<const Build*> builds_that_shape_a_verdict() const;

  // Of the machine code and data of a build, and of those that shape its verdict. Empty if unknown.
  std::string build_hash_with(const Build& build) const;

  std::optional<Setup> setup_for(const Bindings& bindings, int draw) const;
  void add_calls(Case& test, const Bindings& bindings, int draw) const;

 private:
  const Executable& code_of(const PendingBuild& pending, const std::string& what) const;

  const Spec& spec_;
  bool uses_reference_;
  PendingBuild reference_, setup_, verifier_;
};

}  // namespace tunewright::inline evaluate
