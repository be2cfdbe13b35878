#include "tuner/production/staleness.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "tuner/backends/backend.h"
#include "tuner/run/fingerprint.h"
#include "tuner/support/errors.h"
#include "tuner/support/hash.h"

namespace tunewright {
namespace {

// A compiler's version line starts with the name that it was called by.
std::string_view release_of(std::string_view version) {
  return version.substr(version.find(' ') + 1);
}

// OpenCL's compiler is the driver of a device of the model. Any other serves all models.
DeviceInfo target_here(const Spec& spec, const DeviceModel& model) {
  if (spec.backend != BackendKind::opencl) return {};
  for (const DeviceInfo& device : devices_for(spec)) {
    if (device.model == model) return device;
  }
  throw EnvironmentError("no OpenCL device '" + model.name + "' here");
}

std::optional<std::string> toolkit_here(const Spec& spec, const DeviceModel& model,
                                        const Listener& listener) {
  try {
    return backend_for(spec.backend)
        .toolchains(spec, target_here(spec, model))
        .shipping()
        .description()
        .version;
  } catch (const EnvironmentError& error) {
    listener.warn(spec.name + ": its toolkit is not compared, since there is " + error.what());
    return std::nullopt;
  }
}

class SourceCheck {
 public:
  SourceCheck(const Spec& spec, CacheCheck& check) : spec_(spec), check_(check) {}

  std::vector<std::string> reasons_for(const CacheEntry& entry) {
    if (entry.sources.empty()) return {"it does not record its sources"};
    std::vector<std::string> reasons;
    for (const auto& [name, recorded] : entry.sources) {
      const std::string& present = digest_of(name);
      if (present != recorded)
        reasons.push_back(name + (present.empty() ? " is gone" : " has changed"));
    }
    if (entry.fingerprint != fingerprint_of(spec_, entry.sources)) {
      reasons.emplace_back(
          "the spec has other flags, macros, template, launch, arguments, data, checks, objective "
          "or default");
    }
    return reasons;
  }

 private:
  const std::string& digest_of(const std::string& name) {
    const auto [known, is_new] = digests_.try_emplace(name);
    if (const auto file = is_new ? locate_source(spec_, name) : std::nullopt) {
      known->second = digest(read_file(*file));
      check_.files_read.insert(*file);
    }
    return known->second;
  }

  const Spec& spec_;
  CacheCheck& check_;
  std::map<std::string, std::string> digests_;
};

void warn_against_spec(const TuningCache& cache, const Spec& spec, const Listener& listener) {
  CacheCheck check;
  check_kernel(cache, spec, false, listener, check);
  const auto stale =
      std::ranges::count_if(check.stale, [](const Staleness& row) { return row.entry != nullptr; });
  if (stale == 0) return;
  listener.warn(fmt::format(
      "{}: {} of {} entries are stale, so tune them again; `tunewright cache check` says why",
      spec.name, stale, check.entries));
}

void warn_against_latest(const CachedKernel& kernel,
                         const std::map<std::string, std::string>& latest_digests,
                         const Listener& listener) {
  std::set<std::string> changed;
  std::size_t stale = 0;
  for (const CacheEntry& entry : kernel.entries) {
    bool differs = false;
    for (const auto& [file, recorded] : entry.sources) {
      const auto latest = latest_digests.find(file);
      if (latest == latest_digests.end() || latest->second == recorded) continue;
      changed.insert(file);
      differs = true;
    }
    stale += differs ? 1 : 0;
  }
  if (stale == 0) return;
  listener.warn(
      fmt::format("{}: {} of {} entries were tuned on another version of {} than the latest run, "
                  "so tune them again",
                  kernel.definition.name, stale, kernel.entries.size(), fmt::join(changed, ", ")));
}

}  // namespace

void check_kernel(const TuningCache& cache, const Spec& spec, bool compare_toolkit,
                  const Listener& listener, CacheCheck& check) {
  const CachedKernel& kernel = *find_kernel(cache, spec.name);
  const KernelDefinition &old = kernel.definition, now = current_definition(spec, cache);
  const bool alike = have_same_signature(old, now);
  std::map<DeviceModel, std::optional<std::string>> toolkits;
  SourceCheck sources(spec, check);
  check.entries += kernel.entries.size();
  check.files_read.insert(fs::absolute(spec.file));
  for (const CacheEntry& entry : kernel.entries) {
    std::vector<std::string> reasons = sources.reasons_for(entry);
    const auto objection =
        alike ? objection_to(entry, spec, cache) : "the spec's parameters or axes have changed";
    if (objection) reasons.push_back(*objection);
    if (entry.cold_cache != spec.cold_cache)
      reasons.emplace_back("the spec's 'measure' has changed");
    const auto [known, is_new] =
        toolkits.try_emplace(spec.backend == BackendKind::opencl ? entry.device : DeviceModel());
    std::optional<std::string>& toolkit = known->second;
    if (is_new && compare_toolkit) toolkit = toolkit_here(spec, entry.device, listener);
    if (toolkit && release_of(*toolkit) != release_of(entry.toolkit)) {
      reasons.push_back(fmt::format("it was built by {}, but here is {}", entry.toolkit, *toolkit));
    }
    if (!reasons.empty()) check.stale.push_back({spec.name, &entry, reasons});
  }

  std::vector<std::string_view> keys;
  if (old.derived != now.derived) keys.emplace_back("derived");
  if (old.requirements != now.requirements) keys.emplace_back("requires");
  if (old.constraints != now.constraints) keys.emplace_back("constraints");
  if (!alike || keys.empty()) return;
  check.stale.push_back({spec.name,
                         nullptr,
                         {fmt::format("the spec has changed in '{}'; export again, with --spec",
                                      fmt::join(keys, "', '"))}});
}

void warn_of_stale_entries(const Winners& winners, std::span<const Spec> specs,
                           const Listener& listener) {
  for (const CachedKernel& kernel : winners.cache.kernels) {
    if (kernel.entries.empty()) continue;
    const auto spec = std::ranges::find(specs, kernel.definition.name, &Spec::name);
    const auto latest = winners.latest_digests.find(kernel.definition.name);
    if (spec != specs.end()) {
      warn_against_spec(winners.cache, *spec, listener);
    } else if (latest != winners.latest_digests.end()) {
      warn_against_latest(kernel, latest->second, listener);
    }
  }
}

}  // namespace tunewright
