// Which entries of a cache were measured on other code than a spec now gives.
#pragma once

#include <set>
#include <span>

#include "tuner/production/collect.h"
#include "tuner/production/spec_fit.h"

namespace tunewright {

struct Staleness {
  std::string kernel;
  const CacheEntry* entry;  // null where it is the kernel's look-up rules that are out of date
  std::vector<std::string> reasons;
};

struct CacheCheck {
  std::vector<Staleness> stale;
  std::size_t entries = 0;
  std::set<std::filesystem::path> files_read;
};

// Needs no device, and compiles nothing. `compare_toolkit` also asks this machine's compiler for
// its version.
void check_kernel(const TuningCache& cache, const Spec& spec, bool compare_toolkit,
                  const Listener& listener, CacheCheck& check);

// At most once for each kernel. One that has no spec among `specs` is held to the sources of its
// latest winners.
void warn_of_stale_entries(const Winners& winners, std::span<const Spec> specs,
                           const Listener& listener);

}  // namespace tunewright
