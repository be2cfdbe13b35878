#include "tuner/tunings/collect.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "tuner/support/errors.h"
#include "tuner/support/files.h"
#include "tuner/tunings/compare_caches.h"
#include "tuner/tunings/stored_winners.h"

namespace tunewright::inline tuning {
namespace {

void merge_over(TuningCache& merged, const TuningCache& later, std::set<EntryKey>& outdated) {
  for (const Conflict& conflict : merge_cache(merged, later, OnConflict::last)) {
    if (conflict.dropped && !conflict.kept)
      outdated.insert({conflict.kernel, conflict.dropped->device, conflict.dropped->workload});
  }
}

void warn_of_outdated(const CachedKernel& kernel, const StoredWinners& decided,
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
                        const std::vector<std::string>& kernels, const Listener& listener) {
  StoredWinners stored = read_stored_winners(databases);
  std::erase_if(stored.cache.kernels, [&](const CachedKernel& kernel) {
    return !kernels.empty() && std::ranges::count(kernels, kernel.definition.name) == 0;
  });
  Winners winners{.latest_specs = stored.latest_specs, .latest_digests = stored.latest_digests};
  for (const TuningCache& cache : caches) merge_over(winners.cache, cache, stored.outdated);
  merge_over(winners.cache, stored.cache, stored.outdated);
  for (CachedKernel& kernel : winners.cache.kernels) {
    for (const CacheEntry& entry : apply_later_evidence(kernel, stored))
      listener.warn(fmt::format("{} {}: leaving the entry out, since {}", kernel.definition.name,
                                to_text(entry.workload), entry.doubt));
    warn_of_outdated(kernel, stored, listener);
  }
  drop_unused_devices(winners.cache);
  sort_cache(winners.cache);
  for (auto& [key, dated] : stored.decisions) {
    if (dated.decision.winner && !dated.decision.standings.empty())
      winners.standings[key] = std::move(dated.decision.standings);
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

}  // namespace tunewright::inline tuning
