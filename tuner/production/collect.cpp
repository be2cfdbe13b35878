#include "tuner/production/collect.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "tuner/production/compare_caches.h"
#include "tuner/store/database.h"
#include "tuner/support/errors.h"
#include "tuner/support/files.h"

namespace tunewright {
namespace {

// What databases last decided for each workload, under each kernel's latest definition.
struct Decided {
  TuningCache cache;
  std::map<EntryKey, Decision> decisions;
  std::set<EntryKey> outdated;
};

Decided read_decisions(const std::vector<std::filesystem::path>& databases) {
  std::vector<Database::DatedDecision> all;
  for (const std::filesystem::path& file : databases) {
    std::ranges::move(Database(file, Database::Mode::existing).all_decisions(),
                      std::back_inserter(all));
  }
  std::ranges::stable_sort(all, {}, &Database::DatedDecision::date);
  Decided decided;
  std::map<std::string, CachedKernel> kernels;
  std::set<std::string> redefined;  // after the decision that is being read

  for (auto& [date, definition, device, decision] : std::views::reverse(all)) {
    CachedKernel& kernel =
        kernels.try_emplace(definition.name, CachedKernel{definition}).first->second;
    if (!have_same_signature(kernel.definition, definition)) redefined.insert(definition.name);
    merge_device(decided.cache.devices, device, false);
    const EntryKey key{definition.name, device.model, decision.workload};
    if (redefined.contains(definition.name)) {
      decided.outdated.insert(key);
    } else if (!decided.decisions.contains(key)) {
      if (decision.winner) kernel.entries.push_back(*decision.winner);
      decided.decisions.emplace(key, std::move(decision));
    }
  }
  for (auto& [name, kernel] : kernels) decided.cache.kernels.push_back(std::move(kernel));
  return decided;
}

void merge_over(TuningCache& merged, const TuningCache& later, std::set<EntryKey>& outdated) {
  for (const Conflict& conflict : merge_cache(merged, later, OnConflict::last)) {
    if (conflict.dropped && !conflict.kept)
      outdated.insert({conflict.kernel, conflict.dropped->device, conflict.dropped->workload});
  }
}

// A later run that found no winner shows that the earlier one no longer holds.
void drop_disproved(CachedKernel& kernel, const Decided& decided) {
  std::erase_if(kernel.entries, [&](const CacheEntry& entry) {
    const auto last =
        decided.decisions.find({kernel.definition.name, entry.device, entry.workload});
    return last != decided.decisions.end() && !last->second.winner;
  });
}

void warn_of_outdated(const CachedKernel& kernel, const Decided& decided,
                      const Listener& listener) {
  const std::string& name = kernel.definition.name;
  std::set<EntryKey> lost;
  for (const EntryKey& key : decided.outdated) {
    if (key.kernel == name && !decided.decisions.contains(key)) lost.insert(key);
  }
  for (const CacheEntry& entry : kernel.entries) lost.erase({name, entry.device, entry.workload});
  if (lost.empty()) return;
  listener.warn(fmt::format("{}: leaving out {} winners from before its parameters or axes changed",
                            name, lost.size()));
}

}  // namespace

std::vector<Standing> Winners::standings_of(const std::string& kernel,
                                            const CacheEntry& entry) const {
  const auto known = standings.find({kernel, entry.device, entry.workload});
  if (known != standings.end()) return known->second;
  return {{std::nullopt, entry.default_ms}, {entry.parameters, entry.best_ms}};
}

Winners collect_winners(const std::vector<TuningCache>& caches,
                        const std::vector<std::filesystem::path>& databases,
                        const Listener& listener) {
  Decided decided = read_decisions(databases);
  Winners winners;
  for (const auto& [definition, newest_first] : decided.cache.kernels) {
    for (const CacheEntry& entry : newest_first) {
      for (const auto& [file, digest] : entry.sources)
        winners.latest_digests[definition.name].try_emplace(file, digest);
    }
  }
  for (const TuningCache& cache : caches) merge_over(winners.cache, cache, decided.outdated);
  merge_over(winners.cache, decided.cache, decided.outdated);
  sort_cache(winners.cache);
  for (CachedKernel& kernel : winners.cache.kernels) {
    drop_disproved(kernel, decided);
    warn_of_outdated(kernel, decided, listener);
  }
  drop_unused_devices(winners.cache);
  for (auto& [key, decision] : decided.decisions) {
    if (!decision.winner) {
      listener.warn(
          fmt::format("{} {}: no configuration works, which a look-up cannot know; rule the "
                      "workload out with `requires`",
                      key.kernel, to_text(key.workload)));
    } else if (!decision.standings.empty()) {
      winners.standings[key] = std::move(decision.standings);
    }
  }
  return winners;
}

TuningCache read_cache(const std::filesystem::path& file) {
  try {
    return decode_cache(read_file(file));
  } catch (const CacheError& error) {
    throw InputError(file.string() + ": " + error.what());
  }
}

}  // namespace tunewright
