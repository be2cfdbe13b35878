#pragma once

#include <set>

#include "tuner/compile/context.h"
#include "tuner/tunings/collect.h"

namespace tunewright::inline api {

struct WinnerSources {
  std::vector<std::filesystem::path> databases, caches;
  std::optional<std::filesystem::path> kept;  // a cache that is about to be overwritten
  std::vector<std::filesystem::path> checks;  // specs, or folders of them, that only judge entries
  std::vector<std::string> kernels;           // none stands for all
  bool ignore_stale = false;
};

struct GatheredWinners {
  Winners winners;
  std::vector<std::string> kernels;  // all but those that were only kept
  bool has_news = false;             // an entry or a failure that was not only kept
  std::set<std::filesystem::path> files_read;
};

// What `export` writes. Throws InputError for an unknown kernel, and where the entries that `kept`
// has for other devices would be lost.
GatheredWinners gather_winners(const WinnerSources& sources, const std::vector<Spec>& specs,
                               const Context& context);

}  // namespace tunewright::inline api
