// Which entries of a cache were measured on other code than a spec now gives.
#pragma once

#include <set>
#include <span>

#include "tuner/compile/context.h"
#include "tuner/tunings/collect.h"
#include "tuner/tunings/spec_fit.h"

namespace tunewright::inline tuning {

struct Staleness {
  std::string kernel;
  const CacheEntry* entry;  // null where it is the kernel's look-up rules that are out of date
  std::vector<std::string> reasons;
  // It may now be wrong. With only another toolkit or another `measure`, it may only be slower.
  bool is_in_doubt = false;
};

struct CacheCheck {
  std::vector<Staleness> stale;
  std::size_t entries = 0;
  std::set<std::filesystem::path> files_read;
};

// Needs no device, and compiles only winners whose sources have changed. `compare_toolkit` also
// asks this machine's compiler for its version.
void check_kernel(const TuningCache& cache, const Spec& spec, bool compare_toolkit,
                  const Context& context, CacheCheck& check);

// Marks the entries that may now be wrong, so that no look-up serves them, and clears the mark of
// the others. An entry is judged by `specs`, which may have several of its kernel's name; else by
// the spec of its kernel's latest run; and where that is gone, by what the run recorded. Returns
// the files read.
std::set<std::filesystem::path> mark_doubts(Winners& winners, std::span<const Spec> specs,
                                            const Context& context);

}  // namespace tunewright::inline tuning
