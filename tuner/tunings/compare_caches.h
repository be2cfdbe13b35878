// What sets two caches apart, and one cache made of both.
#pragma once

#include <array>

#include "tuner/tunings/cache_records.h"

namespace tunewright::inline tuning {

struct EntryChange {
  EntryKey key;
  std::optional<CacheEntry> before, after;

  // "added", "removed", "changed" (another winner, or served elsewhere), "rebuilt" (other code) or
  // "retimed"
  std::string_view kind() const;
};

struct CacheChanges {
  std::vector<std::string> redefined;  // kernels of both whose look-up rules or failures differ
  std::vector<std::string> added_kernels, removed_kernels;
  std::vector<EntryChange> entries;

  bool empty() const {
    return redefined.empty() && added_kernels.empty() && removed_kernels.empty() && entries.empty();
  }
};

CacheChanges compare_caches(const TuningCache& before, const TuningCache& after);

enum class OnConflict { last, first, faster, fail };
inline constexpr std::array<std::string_view, 4> kConflictRuleNames{"last", "first", "faster",
                                                                    "fail"};

struct Conflict {
  std::string kernel;
  std::optional<CacheEntry> kept, dropped;  // neither: it is about the kernel's look-up rules
  bool kept_later;
  std::string reason;
};

// Adds `later` to `merged`. Where both have an entry, or the kernel's rules differ, `rule` decides;
// `fail` decides as `last` does, and is for the caller to act on.
std::vector<Conflict> merge_cache(TuningCache& merged, const TuningCache& later, OnConflict rule);

}  // namespace tunewright::inline tuning
