#include "tuner/production/collect.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "tuner/store/database.h"
#include "tuner/support/errors.h"
#include "tuner/support/files.h"

namespace tunewright {
namespace {

class Collection {
 public:
  explicit Collection(const std::function<void(const std::string&)>& warn) : warn_(warn) {}

  void add_device(const CachedDevice& device) { attributes_[device.model] = device.attributes; }

  void add_kernel(const KernelDefinition& definition) {
    Kernel& kernel = kernels_[definition.name];
    const KernelDefinition& old = kernel.definition;
    if (old.backend != definition.backend || old.parameters != definition.parameters ||
        old.axes != definition.axes || old.has_baseline != definition.has_baseline) {
      for (const auto& [key, entry] : kernel.entries) kernel.outdated.insert(key);
      kernel.entries.clear();
    }
    kernel.definition = definition;
  }

  // A later run that found no winner shows that the earlier one no longer holds.
  void set_winner(const std::string& name, const DeviceModel& device, const NamedValues& workload,
                  const std::optional<CacheEntry>& winner) {
    Kernel& kernel = kernels_.at(name);
    kernel.entries.erase({device, workload});
    kernel.outdated.erase({device, workload});
    if (winner) kernel.entries.emplace(Key{device, workload}, *winner);
  }

  TuningCache finish() const {
    TuningCache cache;
    std::set<DeviceModel> used;
    for (const auto& [name, kernel] : kernels_) {
      if (!kernel.outdated.empty()) {
        warn_(fmt::format("{}: leaving out {} winners from before its parameters or axes changed",
                          name, kernel.outdated.size()));
      }
      CachedKernel& cached = cache.kernels.emplace_back(CachedKernel{kernel.definition});
      for (const auto& [key, entry] : kernel.entries) {
        cached.entries.push_back(entry);
        used.insert(entry.device);
      }
    }
    for (const DeviceModel& model : used) cache.devices.push_back({model, attributes_.at(model)});
    return cache;
  }

 private:
  using Key = std::pair<DeviceModel, NamedValues>;

  struct Kernel {
    KernelDefinition definition;
    std::map<Key, CacheEntry> entries;
    std::set<Key> outdated;
  };

  const std::function<void(const std::string&)>& warn_;
  std::map<std::string, Kernel> kernels_;
  std::map<DeviceModel, NamedValues> attributes_;
};

}  // namespace

TuningCache collect_winners(const std::vector<TuningCache>& caches,
                            const std::vector<std::filesystem::path>& databases,
                            const std::function<void(const std::string&)>& warn) {
  Collection collection(warn);
  for (const TuningCache& cache : caches) {
    for (const CachedDevice& device : cache.devices) collection.add_device(device);
    for (const auto& [definition, entries] : cache.kernels) {
      collection.add_kernel(definition);
      for (const CacheEntry& entry : entries) {
        collection.set_winner(definition.name, entry.device, entry.workload, entry);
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
    collection.set_winner(definition.name, device.model, decision.workload, decision.winner);
  }
  return collection.finish();
}

TuningCache read_cache(const std::filesystem::path& file) {
  try {
    return decode_cache(read_file(file));
  } catch (const CacheError& error) {
    throw InputError(file.string() + ": " + error.what());
  }
}

}  // namespace tunewright
