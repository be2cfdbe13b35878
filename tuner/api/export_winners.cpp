#include "tuner/api/export_winners.h"

#include <fmt/format.h>

#include <algorithm>

#include "tuner/api/find_specs.h"
#include "tuner/expression/suggest.h"
#include "tuner/support/errors.h"
#include "tuner/support/files.h"
#include "tuner/tunings/spec_fit.h"
#include "tuner/tunings/staleness.h"

namespace tunewright::inline api {
namespace {

TuningCache read_kept(const fs::path& file) {
  try {
    return read_cache(file);
  } catch (const InputError& error) {
    throw InputError(std::string(error.what()) + "; to overwrite it, add --replace");
  }
}

void require_nothing_lost(const fs::path& file, const TuningCache& kept, const TuningCache& fresh) {
  for (const CachedKernel& old : kept.kernels) {
    const CachedKernel* now = find_kernel(fresh, old.definition.name);
    if (now == nullptr || have_same_signature(old.definition, now->definition)) continue;
    for (const CacheEntry& entry : old.entries) {
      if (std::ranges::count(now->entries, entry.device, &CacheEntry::device) != 0) continue;
      throw InputError(fmt::format(
          "{} has entries of {} for {}, from before the kernel's parameters or axes changed. Tune "
          "that device too, or add --replace to write the file anew without them",
          file.string(), old.definition.name, entry.device.name));
    }
  }
}

Winners collect(const std::vector<TuningCache>& caches, const WinnerSources& sources,
                const std::vector<Spec>& specs, const Listener& listener) {
  Winners winners = collect_winners(caches, sources.databases, sources.kernels, listener);
  for (const Spec& spec : specs) {
    if (sources.kernels.empty() || std::ranges::count(sources.kernels, spec.name) != 0)
      adopt_spec(winners.cache, spec, listener);
  }
  drop_unused_devices(winners.cache);
  return winners;
}

std::vector<Spec> judges_of(GatheredWinners& gathered, const WinnerSources& sources,
                            std::vector<Spec> specs, const Context& context) {
  const std::size_t given = specs.size();
  for (const auto& [name, files] : find_specs(sources.checks, gathered.files_read, context)) {
    if (find_kernel(gathered.winners.cache, name) == nullptr ||
        std::ranges::count(std::span(specs).first(given), name, &Spec::name) != 0)
      continue;
    for (const fs::path& file : files) specs.push_back(context.read_spec(file));
  }
  return specs;
}

}  // namespace

GatheredWinners gather_winners(const WinnerSources& sources, const std::vector<Spec>& specs,
                               const Context& context) {
  const Listener& listener = context.listener;
  std::vector<TuningCache> caches;
  caches.reserve(sources.caches.size() + 1);
  for (const fs::path& file : sources.caches) caches.push_back(read_cache(file));
  const Listener silence{.warn = [](const std::string&) {}};
  const std::vector<std::string> known =
      sources.kernels.empty()
          ? std::vector<std::string>()
          : kernel_names(collect(caches, {.databases = sources.databases}, specs, silence).cache);
  for (const std::string& name : sources.kernels) {
    if (std::ranges::count(known, name) == 0) throw InputError(unknown_name("kernel", name, known));
  }
  for (TuningCache& cache : caches) {
    std::erase_if(cache.kernels, [&](const CachedKernel& kernel) {
      return !sources.kernels.empty() &&
             std::ranges::count(sources.kernels, kernel.definition.name) == 0;
    });
  }

  GatheredWinners gathered{collect(caches, sources, specs, sources.kept ? silence : listener)};
  Winners& winners = gathered.winners;
  gathered.kernels = kernel_names(winners.cache);
  gathered.has_news = std::ranges::any_of(winners.cache.kernels, [](const CachedKernel& kernel) {
    return kernel.entries.size() + kernel.failures.size() > 0;
  });
  if (sources.kept) {
    caches.insert(caches.begin(), read_kept(*sources.kept));
    require_nothing_lost(*sources.kept, caches[0], winners.cache);
    winners = collect(caches, sources, specs, listener);
  }
  if (!sources.ignore_stale) {
    gathered.files_read.merge(
        mark_doubts(winners, judges_of(gathered, sources, specs, context), context));
    return gathered;
  }
  for (CachedKernel& kernel : winners.cache.kernels) {
    if (std::ranges::count(gathered.kernels, kernel.definition.name) == 0) continue;
    for (CacheEntry& entry : kernel.entries) entry.doubt.clear();
  }
  return gathered;
}

}  // namespace tunewright::inline api
