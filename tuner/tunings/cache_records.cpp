#include "tuner/tunings/cache_records.h"
#include "tuner/evaluate/spans.h"
#include "tuner/store/records.h"

#include <algorithm>
#include <set>

namespace tunewright::inline tuning {

// An axis's type is left out, since it depends on which of its values were tuned.
bool have_same_signature(const KernelDefinition& a, const KernelDefinition& b) {
  const auto role = [](const CachedAxis& axis) {
    return std::tie(axis.name, axis.match, axis.compiled_in);
  };
  return a.backend == b.backend && a.parameters == b.parameters &&
         a.has_baseline == b.has_baseline && std::ranges::equal(a.axes, b.axes, {}, role, role);
}

const CachedKernel* find_kernel(const TuningCache& cache, const std::string& name) {
  for (const CachedKernel& kernel : cache.kernels) {
    if (kernel.definition.name == name) return &kernel;
  }
  return nullptr;
}

std::vector<std::string> kernel_names(const TuningCache& cache) {
  std::vector<std::string> names;
  names.reserve(cache.kernels.size());
  for (const CachedKernel& kernel : cache.kernels) names.push_back(kernel.definition.name);
  return names;
}

const CachedDevice& device_of(const TuningCache& cache, const CacheEntry& entry) {
  return *std::ranges::find(cache.devices, entry.device, &CachedDevice::model);
}

void merge_device(std::vector<CachedDevice>& devices, CachedDevice device, bool prevails) {
  const auto known = std::ranges::find(devices, device.model, &CachedDevice::model);
  if (known == devices.end()) {
    devices.push_back(std::move(device));
    return;
  }
  if (prevails) std::swap(*known, device);
  for (const auto& attribute : device.attributes) {
    if (find_value(known->attributes, attribute.first) == nullptr)
      known->attributes.push_back(attribute);
  }
}

std::map<EntryKey, std::vector<const CacheEntry*>> group_by_exact_axes(const CachedKernel& kernel) {
  std::map<EntryKey, std::vector<const CacheEntry*>> groups;
  for (const CacheEntry& entry : kernel.entries) {
    if (!entry.doubt.empty()) continue;
    groups[{kernel.definition.name, entry.device, exact_axes_of(kernel.definition, entry.workload)}]
        .push_back(&entry);
  }
  return groups;
}

void drop_rules_that_overlap(TuningCache& cache, const SizeRule& rule) {
  std::set<NamedValues> workloads;
  for (const SizeRule::Member& member : rule.members) workloads.insert(member.workload);
  const auto is_shared = [&](const SizeRule::Member& member) {
    return workloads.contains(member.workload);
  };
  std::erase_if(cache.rules, [&](const SizeRule& other) {
    return other.kernel == rule.kernel && other.device == rule.device &&
           std::ranges::any_of(other.members, is_shared);
  });
}

void add_rule(TuningCache& cache, SizeRule rule) {
  drop_rules_that_overlap(cache, rule);
  cache.rules.push_back(std::move(rule));
}

std::size_t count_served(const TuningCache& cache) {
  std::size_t served = 0;
  for (const CachedKernel& kernel : cache.kernels)
    served += std::ranges::count(kernel.entries, "", &CacheEntry::doubt);
  return served;
}

void drop_unused_devices(TuningCache& cache) {
  std::set<DeviceModel> used;
  for (const CachedKernel& kernel : cache.kernels) {
    for (const CacheEntry& entry : kernel.entries) used.insert(entry.device);
    for (const Failure& failure : kernel.failures) used.insert(failure.record.device);
  }
  std::erase_if(cache.devices,
                [&](const CachedDevice& device) { return !used.contains(device.model); });
}

Json::Value to_json(const EntryKey& key) {
  Json::Value json;
  json["kernel"] = key.kernel;
  json["device"] = store::to_json(key.device);
  json["workload"] = store::to_json(key.workload);
  return json;
}

}  // namespace tunewright::inline tuning
