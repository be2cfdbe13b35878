#pragma once

#include <tuple>
#include "tuner/api/bench_suite.h"
#include "tuner/evaluate/variant_evaluator.h"
#include "tuner/tunings/query.h"

namespace tunewright::inline api {

// One card's worker, which holds the buffers of one workload at a time.
class BenchDevice {
 public:
  BenchDevice(const Target& target, CompilePool& pool);

  // The lane, with the buffers of anything but `user` freed.
  Lane& lane_for(const void* user);

  Measurement time_copy(std::uint64_t bytes, const Spec& timed_like, const SamplingPlan& plan);
  // The same, but measured only once for each size.
  double copy_seconds(std::uint64_t bytes, const Spec& timed_like, const SamplingPlan& plan);

 private:
  Lane lane_;
  using CopyKey = std::tuple<std::uint64_t, bool, bool>;  // the bytes, cold_cache and in_graph
  std::map<CopyKey, PackedCase> copies_;
  std::map<CopyKey, double> copy_seconds_;
};

// The entries of one spec on one workload: default, tuned, baseline, rivals and copy.
class BenchWorkload {
 public:
  // `group` must hold `workload`. Without `winners`, `tuned` runs what production would then run.
  BenchWorkload(const Target& target, const WorkloadGroup& group, const Workload& workload,
                const KernelQueries* winners, BenchDevice& device, CompilePool& pool);

  std::vector<std::string> entry_names() const;
  void choose(std::size_t position);
  BenchResult run(std::size_t position, const SamplingPlan& plan);

 private:
  struct Candidate {
    enum class Kind { untuned, tuned, baseline, rival, copy };

    Kind kind;
    std::string name;
    const Rival* rival = nullptr;
    bool chosen = false;
    bool checked = false;
    std::optional<Contender> contender;  // nothing for the copy, and where it is skipped
    std::optional<CacheEntry> winner;
    BenchResult result;  // once it has failed or is skipped, it stays so
  };

  void choose_tuned(Candidate& entry);
  void check(Candidate& entry);
  void sample(Candidate& entry, SamplingPlan plan);
  Reply ask(Request::Action action, const Contender& contender);
  std::map<std::string, double> amounts_of(const Configuration& configuration) const;
  std::uint64_t bytes_moved() const;

  const Target& target_;
  const WorkloadGroup& group_;
  const Workload& workload_;
  const KernelQueries* winners_;
  BenchDevice& device_;
  CompilePool& pool_;
  std::vector<Candidate> entries_;
  std::unique_ptr<VariantEvaluator> evaluator_;  // opened by the first choice
};

}  // namespace tunewright::inline api
