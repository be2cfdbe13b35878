#include "tuner/tunings/compare_caches.h"

#include <algorithm>
#include <map>
#include <span>

#include "tuner/tunings/evidence.h"

namespace tunewright::inline tuning {
namespace {

std::map<EntryKey, EntryChange> pair_entries(std::span<const CachedKernel> before,
                                             std::span<const CachedKernel> after) {
  std::map<EntryKey, EntryChange> pairs;
  for (const auto& [kernels, side] :
       {std::pair{before, &EntryChange::before}, {after, &EntryChange::after}}) {
    for (const auto& [definition, entries, failures] : kernels) {
      for (const CacheEntry& entry : entries) {
        const EntryKey key{definition.name, entry.device, entry.workload};
        pairs.try_emplace(key, EntryChange{key}).first->second.*side = entry;
      }
    }
  }
  return pairs;
}

Conflict settle(const EntryChange& change, OnConflict rule) {
  const CacheEntry &earlier = *change.before, &later = *change.after;
  std::pair<bool, const char*> verdict{true, "it is the later"};
  if (rule == OnConflict::first) verdict = {false, "it is the earlier"};
  if (rule == OnConflict::faster) {
    verdict = {later.best_ms <= earlier.best_ms, "it is the faster"};
    if (earlier.cold_cache != later.cold_cache)
      verdict = {true, "it is the later, and warm and cold times do not compare"};
    if (earlier.in_graph != later.in_graph)
      verdict = {true,
                 "it is the later, and times in a graph and of single launches do not compare"};
    if (earlier.fingerprint != later.fingerprint)
      verdict = {true, "it is the later, and times of different sources do not compare"};
  }
  const auto [keeps_later, reason] = verdict;
  return {change.key.kernel, keeps_later ? later : earlier, keeps_later ? earlier : later,
          keeps_later, reason};
}

void merge_kernel(CachedKernel& merged, CachedKernel later, OnConflict rule,
                  std::vector<Conflict>& conflicts) {
  const std::string name = later.definition.name;
  const bool keeps_later = rule != OnConflict::first;
  if (!have_same_signature(merged.definition, later.definition)) {
    conflicts.push_back({name, {}, {}, keeps_later, "the parameters or axes differ"});
    for (const CacheEntry& entry : keeps_later ? merged.entries : later.entries) {
      conflicts.push_back({name, {}, entry, keeps_later, "it has other parameters or axes"});
    }
    if (keeps_later) merged = later;
    return;
  }
  if (merged.definition != later.definition) {
    conflicts.push_back({name, {}, {}, keeps_later, "the look-up rules differ"});
    CachedKernel &kept = keeps_later ? later : merged, &other = keeps_later ? merged : later;
    narrow_if_loosened(other.definition, kept.definition, other.entries);
    other.definition = kept.definition;
  }
  drop_superseded(keeps_later ? merged.failures : later.failures, keeps_later ? later : merged);
  std::ranges::move(later.failures, std::back_inserter(merged.failures));
  std::vector<CacheEntry> entries;
  for (const auto& [key, pair] : pair_entries({&merged, 1}, {&later, 1})) {
    const bool in_conflict = pair.before && pair.after && pair.before != pair.after;
    entries.push_back(in_conflict   ? *conflicts.emplace_back(settle(pair, rule)).kept
                      : pair.before ? *pair.before
                                    : *pair.after);
  }
  merged.entries = std::move(entries);
  narrow_by_failures(merged, merged.failures);
}

auto trees_of(const TuningCache& cache, const std::string& kernel) {
  std::vector<std::vector<tunings::detail::RuleNode>> trees;
  for (const SizeRule& rule : cache.rules) {
    if (rule.kernel == kernel) trees.push_back(rule.nodes);
  }
  return trees;
}

}  // namespace

std::string_view EntryChange::kind() const {
  if (!before || !after) return after ? "added" : "removed";
  const auto served = [](const CacheEntry& entry) {
    return std::tie(entry.parameters, entry.span, entry.alignments, entry.doubt);
  };
  if (served(*before) != served(*after)) return "changed";
  const auto code = [](const CacheEntry& entry) {
    return std::tie(entry.fingerprint, entry.code_hash, entry.toolkit);
  };
  return code(*before) != code(*after) ? "rebuilt" : "retimed";
}

CacheChanges compare_caches(const TuningCache& before, const TuningCache& after) {
  CacheChanges changes;
  for (const auto& [definition, entries, failures] : before.kernels) {
    const CachedKernel* other = find_kernel(after, definition.name);
    if (other == nullptr) {
      changes.removed_kernels.push_back(definition.name);
    } else if (other->definition != definition || other->failures != failures ||
               trees_of(before, definition.name) != trees_of(after, definition.name)) {
      changes.redefined.push_back(definition.name);
    }
  }
  for (const auto& [definition, entries, failures] : after.kernels) {
    if (find_kernel(before, definition.name) == nullptr)
      changes.added_kernels.push_back(definition.name);
  }
  for (const auto& [key, pair] : pair_entries(before.kernels, after.kernels)) {
    if (pair.before != pair.after) changes.entries.push_back(pair);
  }
  return changes;
}

std::vector<Conflict> merge_cache(TuningCache& merged, const TuningCache& later, OnConflict rule) {
  for (const CachedDevice& device : later.devices)
    merge_device(merged.devices, device, rule != OnConflict::first);
  std::vector<Conflict> conflicts;
  for (const CachedKernel& kernel : later.kernels) {
    const auto name_of = [](const CachedKernel& other) { return other.definition.name; };
    const auto known = std::ranges::find(merged.kernels, kernel.definition.name, name_of);
    if (known == merged.kernels.end()) {
      merged.kernels.push_back(kernel);
    } else {
      merge_kernel(*known, kernel, rule, conflicts);
    }
  }
  for (const SizeRule& added : later.rules) {
    // `later` may have been narrowed to some kernels.
    const CachedKernel* kernel =
        find_kernel(later, added.kernel) != nullptr ? find_kernel(merged, added.kernel) : nullptr;
    if (kernel != nullptr && added.positions_in(kernel->entries)) add_rule(merged, added);
  }
  drop_unused_devices(merged);
  return conflicts;
}

}  // namespace tunewright::inline tuning
