// Finding and tending the kernels, entries and models of a cache.
#pragma once

#include <tuple>

#include "tuner/cache/tuning_cache.h"
#include "tuner/support/json.h"

namespace tunewright::inline tuning {

struct EntryKey {
  std::string kernel;
  DeviceModel device;
  NamedValues workload;

  bool operator<(const EntryKey& other) const {
    return std::tie(kernel, device, workload) <
           std::tie(other.kernel, other.device, other.workload);
  }
};

// Whether the entries of one can stand under the other.
bool have_same_signature(const KernelDefinition& a, const KernelDefinition& b);

const CachedKernel* find_kernel(const TuningCache& cache, const std::string& name);
std::vector<std::string> kernel_names(const TuningCache& cache);
const CachedDevice& device_of(const TuningCache& cache, const CacheEntry& entry);

// The served entries that differ only in size, by their model and exact axes.
std::map<EntryKey, std::vector<const CacheEntry*>> group_by_exact_axes(const CachedKernel& kernel);

// In place of the rules that share a member with it.
void add_rule(TuningCache& cache, SizeRule rule);
void drop_rules_that_overlap(TuningCache& cache, const SizeRule& rule);

// Entries that are in doubt do not count.
std::size_t count_served(const TuningCache& cache);

void drop_unused_devices(TuningCache& cache);

// A model keeps every attribute, since each spec records only the numbered ones that it reads.
void merge_device(std::vector<CachedDevice>& devices, CachedDevice device, bool prevails);

// {kernel, device, workload}
Json::Value to_json(const EntryKey& key);

}  // namespace tunewright::inline tuning
