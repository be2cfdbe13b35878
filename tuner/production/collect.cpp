#include "tuner/production/collect.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "tuner/production/spec_fit.h"
#include "tuner/store/database.h"
#include "tuner/support/errors.h"
#include "tuner/support/files.h"

namespace tunewright {
namespace {

class Collection {
 public:
  void add_device(const CachedDevice& device) { attributes_[device.model] = device.attributes; }

  void add_kernel(const KernelDefinition& definition) {
    Kernel& kernel = kernels_[definition.name];
    if (!have_same_signature(kernel.definition, definition)) {
      for (const auto& [key, decision] : kernel.decisions) kernel.outdated.insert(key);
      kernel.decisions.clear();
    }
    kernel.definition = definition;
  }

  // A later run that found no winner shows that the earlier one no longer holds.
  void add_decision(const std::string& name, const DeviceModel& device, const Decision& decision) {
    Kernel& kernel = kernels_.at(name);
    const EntryKey key{name, device, decision.workload};
    kernel.decisions.erase(key);
    kernel.outdated.erase(key);
    kernel.decisions.emplace(key, decision);
  }

  Winners finish(const Listener& listener) const {
    Winners winners;
    for (const auto& [name, kernel] : kernels_) {
      if (!kernel.outdated.empty()) {
        listener.warn(
            fmt::format("{}: leaving out {} winners from before its parameters or axes changed",
                        name, kernel.outdated.size()));
      }
      CachedKernel& cached = winners.cache.kernels.emplace_back(CachedKernel{kernel.definition});
      for (const auto& [key, decision] : kernel.decisions) {
        if (!decision.winner) {
          listener.warn(
              fmt::format("{} {}: no configuration works, which a look-up cannot know; rule the "
                          "workload out with `requires`",
                          name, to_text(key.workload)));
          continue;
        }
        cached.entries.push_back(*decision.winner);
        if (!decision.standings.empty()) winners.standings[key] = decision.standings;
      }
    }
    for (const auto& [model, attributes] : attributes_)
      winners.cache.devices.push_back({model, attributes});
    drop_unused_devices(winners.cache);
    return winners;
  }

 private:
  struct Kernel {
    KernelDefinition definition;
    std::map<EntryKey, Decision> decisions;
    std::set<EntryKey> outdated;
  };

  std::map<std::string, Kernel> kernels_;
  std::map<DeviceModel, NamedValues> attributes_;
};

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
  Collection collection;
  for (const TuningCache& cache : caches) {
    for (const CachedDevice& device : cache.devices) collection.add_device(device);
    for (const auto& [definition, entries] : cache.kernels) {
      collection.add_kernel(definition);
      for (const CacheEntry& entry : entries) {
        collection.add_decision(definition.name, entry.device,
                                {.workload = entry.workload, .winner = entry});
      }
    }
  }

  std::vector<Database::DatedDecision> decisions;
  for (const std::filesystem::path& file : databases) {
    std::ranges::move(Database(file, Database::Mode::existing).all_decisions(),
                      std::back_inserter(decisions));
  }
  std::ranges::stable_sort(decisions, {}, &Database::DatedDecision::date);
  for (const auto& [date, definition, device, decision] : decisions) {
    collection.add_device(device);
    collection.add_kernel(definition);
    collection.add_decision(definition.name, device.model, decision);
  }
  return collection.finish(listener);
}

TuningCache read_cache(const std::filesystem::path& file) {
  try {
    return decode_cache(read_file(file));
  } catch (const CacheError& error) {
    throw InputError(file.string() + ": " + error.what());
  }
}

void drop_unused_devices(TuningCache& cache) {
  std::set<DeviceModel> used;
  for (const CachedKernel& kernel : cache.kernels) {
    for (const CacheEntry& entry : kernel.entries) used.insert(entry.device);
  }
  std::erase_if(cache.devices,
                [&](const CachedDevice& device) { return !used.contains(device.model); });
}

}  // namespace tunewright
