#pragma once

#include <map>
#include <optional>
#include <string>

#include "tuner/device/check_data.h"
#include "tuner/evaluate/host_functions.h"
#include "tuner/evaluate/lane.h"
#include "tuner/evaluate/target.h"

namespace tunewright::inline evaluate {

inline constexpr const char* kNoValidConfiguration = "no configuration satisfies the constraints";

struct Contender {
  Configuration configuration;  // for the baseline, the default's, which gives it its arguments
  PendingBuild build;
  bool is_baseline = false;
  const Rival* rival = nullptr;  // which is otherwise called like the baseline
};

// How a check differs from a trial.
struct Variation {
  CheckData data;
  std::optional<CheckData> oracle_data;  // for a contrast; else the same
  Layout layout;
  int copy = 0;  // of the contender's code, as in Executable
  bool precedes_oracle = false;
  const Contender* oracle = nullptr;     // where the spec has no reference; else the incumbent
  std::optional<double> oracle_seconds;  // a shorter limit than the spec's
};

// Builds and runs the contenders of one group of workloads, with one toolchain. The incumbent is
// what has to be beaten: the baseline, or else the default.
class VariantEvaluator {
 public:
  // Null where no configuration satisfies the constraints. It builds as production does. For a
  // search it may use a quicker compiler, and tells `searching` if that cannot build the default.
  static std::unique_ptr<VariantEvaluator> open(const Target& target, const WorkloadGroup& group,
                                                CompilePool& pool,
                                                const Listener* searching = nullptr);

  // The first call also submits the incumbent and the host functions, to share the first batch.
  std::vector<Contender> submit(const std::vector<Configuration>& configurations,
                                std::optional<std::size_t> fewest_per_file = {});

  const Contender& submit_incumbent();
  Contender submit_rival(const Rival& rival);

  const Contender& incumbent() const { return incumbent_; }
  bool is_incumbent(const Contender& contender) const;
  // Whether it only stands in for a default that cannot serve these workloads.
  bool incumbent_stands_in() const { return incumbent_stands_in_; }
  bool incumbent_is_oracle() const { return needs_oracle_ && !target_.spec.reference; }

  // Waits until is_built(), while other lanes take their turns. Only this and the functions that
  // are given a lane do that.
  void await_builds(const Contender& contender) const;

  // Of everything that shapes the contender's trial. Like run(), it throws InputError if a host
  // function does not compile.
  std::string trial_key(const Contender& contender, const Workload& workload) const;

  // Of what decides whether the contender is right, on any workload.
  std::string version(const Contender& contender) const;

  // Of what a winner's further checks take for granted. A rejection holds while this is the same.
  std::string audit_rules() const;

  // Groups the trials that are likely to be reusable. Unlike a key, it needs no compiler.
  std::string context(const Workload& workload) const;

  // Of the machine code, its launch and its arguments; nothing where they are not all known.
  std::optional<std::string> work_key(const Contender& contender, const Workload& workload) const;

  // What turns the contender's times into the spec's objective.
  double time_weight(const Contender& contender, const Workload& workload) const;

  // Whether the two cannot differ in speed.
  bool run_same_code(const Contender& left, const Contender& right) const;

  // Whether all that its runs need is compiled.
  bool is_built(const Contender& contender) const;

  // A failed build comes back as the reply's status. A check includes the verifier, and throws
  // InputError if the setup fails.
  Reply run(Lane& lane, Request::Action action, const Contender& contender,
            const Workload& workload, const std::optional<Variation>& variation = {}) const;
  // `best_seconds` is by the objective, and the samples are not.
  TrialRuns run_trial(Lane& lane, const Contender& contender, const Workload& workload,
                      std::optional<double> best_seconds) const;

  void release(Lane& lane, const Workload& workload) const;

  const Target& target() const { return target_; }
  const WorkloadGroup& group() const { return group_; }
  const HostFunctions& host_functions(const Contender& contender) const;
  const Toolchain& toolchain() const { return toolchain_; }
  std::string describe(const Contender& contender) const;
  std::optional<NamedValues> parameters_of(const Contender& contender) const;
  std::vector<BoundArgument> arguments(const Contender& contender, const Workload& workload) const;

 private:
  VariantEvaluator(const Target& target, const WorkloadGroup& group,
                   Configuration default_configuration, const Toolchain& toolchain,
                   CompilePool& pool);

  // With the fingerprint of the build, whether it is the baseline, and which rival.
  using CaseKey = std::tuple<std::string, bool, const Rival*, Configuration, Workload>;

  const std::optional<Launch>& launch_of(const Contender& contender) const;
  Call make_call(const Contender& contender, const Workload& workload) const;
  Case make_case(const Contender& contender, const Workload& workload, Variation variation) const;
  std::shared_ptr<const PackedCase> case_for(const Contender& contender,
                                             const Workload& workload) const;
  std::optional<Reply> failed_build(const Contender& contender, const Contender& oracle) const;
  void set_up(Lane& lane, const PackedCase& packed) const;

  const Target& target_;
  const WorkloadGroup& group_;
  const Toolchain& toolchain_;
  CompilePool& pool_;

  bool needs_oracle_;
  Contender incumbent_;
  bool incumbent_stands_in_ = false;
  bool host_functions_vary_;
  std::map<Configuration, HostFunctions> host_functions_;  // the default's alone, unless they vary
  std::string data_digest_;                                // of the .npy files
  std::string source_digest_;
  std::string spec_digest_;  // of how the spec builds, calls, feeds and judges the code
  mutable std::map<CaseKey, std::shared_ptr<const PackedCase>> cases_;
};

}  // namespace tunewright::inline evaluate
