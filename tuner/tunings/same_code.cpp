#include "tuner/tunings/same_code.h"

#include <algorithm>

#include "tuner/evaluate/host_functions.h"
#include "tuner/evaluate/peer.h"
#include "tuner/evaluate/target.h"
#include "tuner/support/errors.h"
#include "tuner/tunings/spec_fit.h"

namespace tunewright::inline tuning {
namespace {

// The baseline gets its arguments from the default.
Bindings bindings_of(const Target& target, const CacheEntry& entry) {
  const Workload workload = workload_in_spec(target.spec, entry.workload);
  if (entry.parameters) return target.bind(values_of(*entry.parameters), workload);
  const Space space(target.spec, {workload}, target.device.attributes);
  return target.bind(space.configuration(space.default_point().value_or(0)), workload);
}

void add_hashes(const Spec& spec, const CachedDevice& device,
                std::span<const CacheEntry* const> entries,
                std::map<const CacheEntry*, std::string>& hashes, std::set<fs::path>& files_read,
                const Context& context) {
  const Target target(spec, compile_target(spec, device.model, device.attributes));
  CompilePool pool(context.compile_settings(), usable_cores());
  const Toolchain& host_code = *target.toolchains.host_code;
  std::vector<EntryPoint> variants;
  for (const CacheEntry* entry : entries) {
    if (entry->parameters) variants.push_back(variant_entry(spec, bindings_of(target, *entry)));
  }
  const std::vector<PendingBuild> winners = pool.submit(target.toolchains.shipping(), variants);
  auto next_winner = winners.begin();
  for (const CacheEntry* entry : entries) {
    const Bindings bindings = bindings_of(target, *entry);
    HostFunctions functions(target.spec, false);
    for (const auto& [wanted, build] : functions.builds_to_request(bindings))
      *build = pool.submit(host_code, {wanted})[0];
    const PendingBuild pending = entry->parameters
                                     ? *next_winner++
                                     : pool.submit(host_code, {baseline_entry(spec, bindings)})[0];
    const Build& winner = await(pending);
    hashes[entry] = winner.ok() ? functions.build_hash_with(winner) : "";
    if (!winner.ok()) continue;
    for (const InputFile& input : *winner.inputs) files_read.insert(input.file);
  }
}

}  // namespace

std::map<const CacheEntry*, std::string> build_hashes_today(
    const Spec& spec, const TuningCache& cache, std::span<const CacheEntry* const> entries,
    std::set<std::filesystem::path>& files_read, const Context& context) {
  std::map<const CacheEntry*, std::string> hashes;
  for (const CachedDevice& device : cache.devices) {
    std::vector<const CacheEntry*> own;
    std::ranges::copy_if(entries, std::back_inserter(own),
                         [&](const CacheEntry* entry) { return entry->device == device.model; });
    if (own.empty()) continue;
    try {
      add_hashes(spec, device, own, hashes, files_read, context);
    } catch (const EnvironmentError&) {
      continue;
    }
  }
  return hashes;
}

}  // namespace tunewright::inline tuning
