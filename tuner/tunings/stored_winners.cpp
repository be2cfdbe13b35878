#include "tuner/tunings/stored_winners.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "tuner/evaluate/spans.h"
#include "tuner/tunings/evidence.h"

namespace tunewright::inline tuning {
namespace {

using Dated = Database::DatedDecision;

void bound_default_failures(const std::vector<const Dated*>& decisions, CachedKernel& kernel) {
  for (Failure& failure : kernel.failures) {
    if (!failure.of_default || !failure.record.span.intervals.empty()) continue;
    for (const Dated* dated : decisions) {
      const Decision& decision = dated->decision;
      if (dated->device.model != failure.record.device || !decision.winner ||
          !decision.winner->default_ms)
        continue;
      bound_failure(kernel.definition, failure, decision.workload,
                    decision.default_span.value_or(decision.winner->span));
    }
  }
}

// A survey looks again where the default has failed before, as far as it reaches.
void drop_surveyed_again(std::vector<Failure>& failures, const Dated& later) {
  const Decision& decision = later.decision;
  std::erase_if(failures, [&](const Failure& failure) {
    const auto is_in = [&](const NamedValues& around, const Span& span) {
      return covers(later.definition, around, span, failure.record.workload);
    };
    const auto is_in_failure = [&](const Failure& other) {
      return other.of_default && is_in(other.record.workload, other.record.span);
    };
    return failure.record.device == later.device.model &&
           (failure.record.workload == decision.workload ||
            std::ranges::any_of(decision.failures, is_in_failure) ||
            (decision.default_span && is_in(decision.workload, *decision.default_span)));
  });
}

// `decisions` are the oldest first. Of those that are not among the `latest`, only the failures
// count.
CachedKernel gather_kernel(const std::vector<const Dated*>& decisions,
                           const std::set<const Dated*>& latest) {
  CachedKernel kernel{decisions.back()->definition};
  std::vector<Failure> of_replaced;
  std::vector<const Dated*> standing;
  for (const Dated* dated : decisions) {
    const std::vector<Failure>& failures = dated->decision.failures;
    drop_surveyed_again(of_replaced, *dated);
    if (!latest.contains(dated)) {
      narrow_by_failures(kernel, failures);
      std::ranges::copy_if(failures, std::back_inserter(of_replaced), &Failure::of_default);
      continue;
    }
    standing.push_back(dated);
    CachedKernel own{kernel.definition, {}, failures};
    if (dated->decision.winner) own.entries.push_back(*dated->decision.winner);
    drop_superseded(kernel.failures, own);
    narrow_if_loosened(dated->definition, kernel.definition, own.entries);
    std::ranges::move(own.entries, std::back_inserter(kernel.entries));
    std::ranges::move(own.failures, std::back_inserter(kernel.failures));
  }
  std::ranges::move(of_replaced, std::back_inserter(kernel.failures));
  bound_default_failures(standing, kernel);
  return kernel;
}

void add_decisions(std::vector<Dated> all, StoredWinners& stored) {
  std::ranges::stable_sort(all, {}, &Dated::date);
  std::map<std::string, std::vector<const Dated*>> by_kernel;  // the latest first
  std::set<std::string> redefined;  // after the decision that is being read
  for (Dated& dated : std::views::reverse(all)) {
    const std::string name = dated.definition.name;
    std::vector<const Dated*>& kept = by_kernel[name];
    if (!kept.empty() && !have_same_signature(kept[0]->definition, dated.definition))
      redefined.insert(name);
    merge_device(stored.cache.devices, dated.device, false);
    const EntryKey key{name, dated.device.model, dated.decision.workload};
    if (redefined.contains(name)) {
      stored.outdated.insert(key);
    } else if (stored.decisions.contains(key)) {
      kept.push_back(&dated);
    } else {
      kept.push_back(&stored.decisions.emplace(key, std::move(dated)).first->second);
      if (const std::optional<CacheEntry>& winner = kept.back()->decision.winner) {
        for (const auto& [file, digest] : winner->sources)
          stored.latest_digests[name].try_emplace(file, digest);
      }
    }
  }
  std::set<const Dated*> latest;
  for (const auto& [key, dated] : stored.decisions) latest.insert(&dated);
  for (auto& [name, decisions] : by_kernel) {
    std::ranges::reverse(decisions);
    stored.cache.kernels.push_back(gather_kernel(decisions, latest));
  }
}

// Narrows the entry, or says why it has to go. `decided` is null for an entry from a cache.
std::optional<std::string> hold_to_trial(const KernelDefinition& kernel, CacheEntry& entry,
                                         const Dated* decided,
                                         const Database::FailedTrial& failed) {
  const Trial& trial = failed.trial;
  if (!is_about(entry, failed.device, trial.configuration) ||
      !share_exact_axes(kernel, entry.workload, trial.workload))
    return {};
  const bool is_wrong = trial.status == Status::wrong_result || trial.status == Status::crashed;
  const bool is_own_model = failed.device == entry.device;
  const bool is_same_version =
      decided != nullptr && !trial.version.empty() && trial.version == decided->decision.version;
  const bool is_later = decided == nullptr || failed.date >= decided->run_date;
  if (!is_later && !(is_wrong && is_same_version)) return {};
  if (!is_wrong && !is_own_model) return {};

  const bool is_here =
      covers(kernel, entry.workload, point_span(kernel, entry.workload), trial.workload);
  const bool fails_new_checks = is_wrong && is_own_model && decided != nullptr &&
                                failed.date > decided->run_date &&
                                trial.version != decided->decision.version;
  if (is_here || fails_new_checks)
    return fmt::format("a later trial of its winner ended as {} at {}", name_of(trial.status),
                       to_text(trial.workload));
  if (covers(kernel, entry.workload, entry.span, trial.workload))
    entry.span = point_span(kernel, entry.workload);
  return {};
}

}  // namespace

StoredWinners read_stored_winners(const std::vector<std::filesystem::path>& databases) {
  StoredWinners stored;
  std::vector<Dated> decisions;
  std::vector<Database::DatedRun> runs;
  for (const std::filesystem::path& file : databases) {
    Database database(file, Database::Mode::existing);
    std::ranges::move(database.all_decisions(), std::back_inserter(decisions));
    std::ranges::move(database.runs_with_specs(), std::back_inserter(runs));
    for (Database::FailedTrial& failed : database.failed_trials()) {
      if (failed.trial.rejected_under.empty())
        stored.failed_trials[failed.trial.kernel].push_back(std::move(failed));
    }
  }
  std::ranges::stable_sort(runs, {}, &Database::DatedRun::date);
  add_decisions(std::move(decisions), stored);
  for (const auto& [date, run] : runs) {
    const CachedKernel* kernel = find_kernel(stored.cache, run.definition.name);
    if (kernel != nullptr && have_same_signature(kernel->definition, run.definition))
      stored.latest_specs[run.definition.name] = *run.spec;
  }
  return stored;
}

std::vector<CacheEntry> apply_later_evidence(CachedKernel& kernel, const StoredWinners& stored) {
  const std::string& name = kernel.definition.name;
  std::multimap<std::optional<NamedValues>, const Database::FailedTrial*> failed;
  if (const auto trials = stored.failed_trials.find(name); trials != stored.failed_trials.end()) {
    for (const Database::FailedTrial& row : trials->second)
      failed.emplace(row.trial.configuration, &row);
  }
  std::vector<CacheEntry> disproved, kept;
  for (CacheEntry& entry : kernel.entries) {
    const auto found = stored.decisions.find({name, entry.device, entry.workload});
    const Dated* decided = found == stored.decisions.end() ? nullptr : &found->second;
    std::optional<std::string> reason;
    if (decided != nullptr && !decided->decision.winner)
      reason = "a later run found that no configuration works";
    // JSON, and so a stored trial, has the names in order.
    std::optional<NamedValues> parameters = entry.parameters;
    if (parameters) std::ranges::sort(*parameters);
    for (auto [row, end] = failed.equal_range(parameters); row != end && !reason; ++row)
      reason = hold_to_trial(kernel.definition, entry, decided, *row->second);
    if (reason) entry.doubt = *reason;
    (reason ? disproved : kept).push_back(std::move(entry));
  }
  kernel.entries = std::move(kept);
  narrow_by_failures(kernel, kernel.failures);
  drop_needless_failures(kernel);
  return disproved;
}

}  // namespace tunewright::inline tuning
