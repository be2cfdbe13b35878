// What results databases say today.
#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "tuner/store/database.h"
#include "tuner/tunings/cache_records.h"

namespace tunewright::inline tuning {

struct StoredWinners {
  // The latest decision for each workload, under each kernel's latest definition.
  TuningCache cache;
  std::map<EntryKey, Database::DatedDecision> decisions;
  std::set<EntryKey> outdated;  // decided before the kernel's parameters or axes changed

  // By kernel. The trials are those that failed on their own workload.
  std::map<std::string, std::vector<Database::FailedTrial>> failed_trials;
  std::map<std::string, SpecRecord> latest_specs;
  // By kernel and file: the digest in the latest of the winners that read the file.
  std::map<std::string, std::map<std::string, std::string>> latest_digests;
};

StoredWinners read_stored_winners(const std::vector<std::filesystem::path>& databases);

// Holds the kernel's entries, wherever they came from, to the databases' trials and decisions. It
// narrows some, and returns those that it takes out, each with the reason in its `doubt`.
std::vector<CacheEntry> apply_later_evidence(CachedKernel& kernel, const StoredWinners& stored);

}  // namespace tunewright::inline tuning
