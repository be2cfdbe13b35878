#pragma once

#include <map>
#include <set>

#include "tuner/evaluate/variant_evaluator.h"
#include "tuner/tune/warm_start.h"

namespace tunewright::inline tune {

// How many of the winners of other sizes are timed on a workload.
inline constexpr std::size_t kWinnersOfOtherSizes = 12;

// What one kernel's other workloads have found on one model of device. The database is read once,
// so that a workload's cost does not grow with it.
class OtherWorkloads {
 public:
  OtherWorkloads(const KernelDefinition& kernel, Database& database)
      : kernel_(kernel), database_(database) {}

  // To guide a search: those of earlier runs and other devices too.
  const std::vector<PastSweep>& sweeps();

  // What this run has compiled for workloads that have the same variants as this one.
  const std::set<Configuration>& compiled_for(const NamedValues& workload);

  void add_search(const VariantEvaluator& evaluator, const std::vector<Configuration>& tried);

  // It replaces an earlier one of that workload.
  void add_decision(const Decision& decision);

  // The nearest entry of each winner among the workloads that differ from this one only in size.
  // Of too many winners, the nearest. The baseline is left out.
  std::vector<CacheEntry> winners_near(const NamedValues& workload) const;

  // Those winners, and the few that were fastest at the nearest size.
  std::vector<Configuration> shortlist_for(const NamedValues& workload) const;
  // The best time at the nearest size, scaled to this one. 0 if there is none.
  double expected_ms(const NamedValues& workload) const;

 private:
  using Entries = std::map<NamedValues, CacheEntry>;  // by workload

  using Fastest = std::map<NamedValues, std::vector<Standing>>;  // by workload

  const Fastest::value_type* nearest_to(const NamedValues& workload) const;

  const KernelDefinition& kernel_;
  Database& database_;
  std::optional<std::vector<PastSweep>> sweeps_;  // the latest first
  std::map<NamedValues, std::set<Configuration>> compiled_;
  std::map<NamedValues, Fastest> fastest_;                         // by exact axes
  std::map<NamedValues, std::map<NamedValues, Entries>> winners_;  // by exact axes and parameters
};

}  // namespace tunewright::inline tune
