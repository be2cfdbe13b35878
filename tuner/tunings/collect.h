#pragma once

#include <filesystem>
#include <map>

#include "tuner/store/records.h"
#include "tuner/support/progress.h"
#include "tuner/tunings/cache_records.h"

namespace tunewright::inline tuning {

struct Winners {
  // What is known of the configurations on an entry's workload. For one that came from a cache,
  // that is only its winner and the default.
  std::vector<Standing> standings_of(const std::string& kernel, const CacheEntry& entry) const;

  TuningCache cache;
  std::map<EntryKey, std::vector<Standing>> standings;
  // These two are as in StoredWinners.
  std::map<std::string, SpecRecord> latest_specs;
  std::map<std::string, std::map<std::string, std::string>> latest_digests;
};

// The latest winner for each kernel, device model and workload, in an order that depends on nothing
// else. A database's winners replace those of `caches`, and a later cache's an earlier one's.
// Winners of a spec whose parameters or axes have since changed are left out, with a warning, and
// so are those that a later trial has disproved. With `kernels`, only these are taken from
// databases.
Winners collect_winners(const std::vector<TuningCache>& caches,
                        const std::vector<std::filesystem::path>& databases,
                        const std::vector<std::string>& kernels, const Listener& listener);

// Throws InputError, naming the file.
TuningCache read_cache(const std::filesystem::path& file);

}  // namespace tunewright::inline tuning
