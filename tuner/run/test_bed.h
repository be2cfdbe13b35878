#pragma once

#include <map>
#include <optional>
#include <string>

#include "tuner/run/target.h"
#include "tuner/worker/worker.h"

namespace tunewright {

struct Contender {
  Configuration configuration;  // for the baseline, the default's, which gives it its arguments
  PendingBuild build;
  bool is_baseline = false;
};

// Builds and runs the contenders of one group of workloads, with one toolchain. The incumbent is
// what has to be beaten: the baseline, or else the default.
class TestBed {
 public:
  TestBed(const Target& target, const WorkloadGroup& group, Configuration default_configuration,
          const Toolchain& toolchain, CompilePool& pool, Worker& worker);

  // The first call also submits the incumbent and the reference, to share the first batch.
  std::vector<Contender> submit(const std::vector<Configuration>& configurations);

  const Contender& incumbent() const { return incumbent_; }
  bool is_incumbent(const Contender& contender) const;
  bool incumbent_is_oracle() const { return needs_oracle_ && !target_.spec.reference; }

  // Of everything that shapes the contender's trial. Like run(), it waits for the builds that it
  // needs, and throws InputError if the reference does not compile.
  std::string trial_key(const Contender& contender, const Workload& workload) const;

  // Groups the trials that are likely to be reusable. Unlike a key, it needs no compiler.
  std::string context(const Workload& workload) const;

  // Of the machine code, its launch and its arguments; nothing where they are not all known.
  std::optional<std::string> work_key(const Contender& contender, const Workload& workload) const;

  // Whether the two cannot differ in speed.
  bool run_same_code(const Contender& left, const Contender& right) const;

  // Whether run() would start at once. On the host it waits until no compiler runs.
  bool can_run(const Contender& contender, double wait_seconds = 0) const;

  // A failed build comes back as the reply's status.
  Reply run(Request::Action action, const Contender& contender, const Workload& workload) const;

  void release(const Workload& workload) const;

  const Target& target() const { return target_; }
  const WorkloadGroup& group() const { return group_; }
  const Toolchain& toolchain() const { return toolchain_; }
  std::string describe(const Contender& contender) const;

 private:
  // With the fingerprint of the build, and whether it is the baseline.
  using CaseKey = std::tuple<std::string, bool, Configuration, Workload>;

  Call make_call(const Contender& contender, const Workload& workload) const;
  Case make_case(const Contender& contender, const Workload& workload) const;
  // Valid until the next call.
  const PackedCase& case_for(const Contender& contender, const Workload& workload) const;

  const Target& target_;
  const WorkloadGroup& group_;
  const Toolchain& toolchain_;
  CompilePool& pool_;
  Worker& worker_;
  bool needs_oracle_;
  Contender incumbent_;
  PendingBuild reference_;
  std::string data_digest_;  // of the .npy files
  std::string source_digest_;
  mutable std::map<CaseKey, PackedCase> cases_;
};

}  // namespace tunewright
