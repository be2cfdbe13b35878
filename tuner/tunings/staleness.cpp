#include "tuner/tunings/staleness.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "tuner/compile/fingerprint.h"
#include "tuner/spec/project_settings.h"
#include "tuner/support/errors.h"
#include "tuner/support/hash.h"
#include "tuner/tunings/same_code.h"

namespace tunewright::inline tuning {
namespace {

// A compiler's version line starts with the name that it was called by.
std::string_view release_of(std::string_view version) {
  return version.substr(version.find(' ') + 1);
}

std::optional<std::string> toolkit_here(const Spec& spec, const DeviceModel& model,
                                        const Listener& listener) {
  try {
    return backend_of(spec)
        .toolchains(spec, compile_target(spec, model, {}))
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

  std::vector<std::string> changes_since(const CacheEntry& entry) {
    std::vector<std::string> reasons;
    std::string project_flags;
    for (const auto& [name, recorded] : entry.sources) {
      if (name == kProjectFlags) {
        project_flags = recorded;
        continue;
      }
      const std::string& present = digest_of(name);
      if (present != recorded)
        reasons.push_back(name + (present.empty() ? " is gone" : " has changed"));
    }
    if (project_flags != digest_of_project_flags(spec_))
      reasons.emplace_back("it was tuned under other flags than 'compile_commands' now gives");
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

constexpr const char* kNewReference = "it was never compared with the spec's reference";

std::vector<std::string> changes_of_spec(const CacheEntry& entry, const Spec& spec,
                                         const TuningCache& cache, bool has_same_signature) {
  std::vector<std::string> reasons;
  if (!entry.sources.empty() && entry.fingerprint != fingerprint_of(spec, entry.sources))
    reasons.emplace_back(
        "the spec has other flags, macros, template, launch, arguments, data, checks, objective or "
        "default");
  const auto objection = has_same_signature ? objection_to(entry, spec, cache)
                                            : "the spec's parameters or axes have changed";
  if (objection) reasons.push_back(*objection);
  if (entry.no_reference && spec.reference) reasons.emplace_back(kNewReference);
  return reasons;
}

// Most of a target's definitions mean nothing to a kernel, so its code is built with and without
// them.
void doubt_for_target(std::vector<Staleness>& rows, const TuningCache& cache, const Spec& spec,
                      CacheCheck& check, const Context& context) {
  const Spec as_built = with_definitions(spec, context.target_definitions);
  if (as_built.project.flags == spec.project.flags || spec.ships_with_nvrtc ||
      backend_of(spec).compiles_on_device)
    return;
  std::vector<const CacheEntry*> served;
  for (const Staleness& row : rows) {
    if (!row.is_in_doubt) served.push_back(row.entry);
  }
  auto without = build_hashes_today(spec, cache, served, check.files_read, context);
  auto with = build_hashes_today(as_built, cache, served, check.files_read, context);
  for (Staleness& row : rows) {
    if (with[row.entry] != without[row.entry])
      row = {spec.name,
             row.entry,
             {"it was tuned under other definitions than the target has, and they change its code"},
             true};
  }
}

// One row for each entry, with no reasons if it is up to date.
std::vector<Staleness> find_doubts(const TuningCache& cache, const Spec& spec,
                                   bool has_same_signature, CacheCheck& check,
                                   const Context& context) {
  const CachedKernel& kernel = *find_kernel(cache, spec.name);
  SourceCheck sources(spec, check);
  std::vector<Staleness> rows;
  std::vector<const CacheEntry*> only_edited;
  for (const CacheEntry& entry : kernel.entries) {
    std::vector<std::string> reasons = sources.changes_since(entry);
    const std::vector<std::string> of_spec =
        changes_of_spec(entry, spec, cache, has_same_signature);
    if (!reasons.empty() && of_spec.empty() && !entry.build_hash.empty())
      only_edited.push_back(&entry);
    reasons.insert(reasons.end(), of_spec.begin(), of_spec.end());
    rows.push_back({spec.name, &entry, reasons, !reasons.empty()});
  }
  const auto today = build_hashes_today(spec, cache, only_edited, check.files_read, context);
  for (Staleness& row : rows) {
    if (today.contains(row.entry) && today.at(row.entry) == row.entry->build_hash)
      row = {spec.name, row.entry};
  }
  if (!spec.project.file.empty()) check.files_read.insert(spec.project.file);
  doubt_for_target(rows, cache, spec, check, context);
  return rows;
}

void judge_by_specs(TuningCache& cache, CachedKernel& kernel, std::span<const Spec* const> specs,
                    CacheCheck& check, const Context& context) {
  std::vector<std::optional<std::string>> doubts(kernel.entries.size());
  for (const Spec* spec : specs) {
    check.files_read.insert(fs::absolute(spec->file));
    const std::vector<Staleness> rows = find_doubts(
        cache, *spec, have_same_signature(kernel.definition, current_definition(*spec, cache)),
        check, context);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (!doubts[i] || !rows[i].is_in_doubt)
        doubts[i] = fmt::format("{}", fmt::join(rows[i].reasons, "; "));
    }
  }
  for (std::size_t i = 0; i < doubts.size(); ++i) kernel.entries[i].doubt = *doubts[i];
}

void judge_by_latest_run(CachedKernel& kernel, const std::map<std::string, std::string>& digests,
                         const SpecRecord* spec) {
  for (CacheEntry& entry : kernel.entries) {
    for (const auto& [file, recorded] : entry.sources) {
      if (digests.contains(file) && digests.at(file) != recorded)
        entry.doubt = "the latest run had another version of " + file;
    }
    if (spec == nullptr) continue;
    if (entry.no_reference && spec->has_reference) entry.doubt = kNewReference;
    for (std::size_t i = 0;
         entry.parameters && i < std::min(entry.parameters->size(), spec->values.size()); ++i) {
      if (std::ranges::count(spec->values[i], (*entry.parameters)[i].second) == 0)
        entry.doubt = "its winner has a value that the spec no longer lists";
    }
  }
}

std::optional<Spec> read_if_still_there(const SpecRecord& record, const std::string& name,
                                        const Context& context) {
  try {
    Spec spec = context.read_spec(record.file);
    return spec.name == name ? std::optional(std::move(spec)) : std::nullopt;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

void warn_of_doubts(const CachedKernel& kernel, const Listener& listener) {
  const auto is_in_doubt = [](const CacheEntry& entry) { return !entry.doubt.empty(); };
  const auto first = std::ranges::find_if(kernel.entries, is_in_doubt);
  if (first == kernel.entries.end()) return;
  listener.warn(fmt::format(
      "{}: {} of {} entries are stale and will not be served, as at {}: {}. Tune and export "
      "again; `tune --budget 1` only checks the stored winners. To serve them unchecked, give "
      "`export` or `bench` --ignore-stale, or CMake STALE ignore",
      kernel.definition.name, std::ranges::count_if(kernel.entries, is_in_doubt),
      kernel.entries.size(), to_text(first->workload), first->doubt));
}

}  // namespace

void check_kernel(const TuningCache& cache, const Spec& spec, bool compare_toolkit,
                  const Context& context, CacheCheck& check) {
  const CachedKernel& kernel = *find_kernel(cache, spec.name);
  const KernelDefinition &old = kernel.definition, now = current_definition(spec, cache);
  const bool alike = have_same_signature(old, now);
  std::map<DeviceModel, std::optional<std::string>> toolkits;
  check.entries += kernel.entries.size();
  check.files_read.insert(fs::absolute(spec.file));
  check.files_read.insert(spec.bases.begin(), spec.bases.end());
  for (Staleness& row : find_doubts(cache, spec, alike, check, context)) {
    const CacheEntry& entry = *row.entry;
    std::vector<std::string>& reasons = row.reasons;
    if (entry.sources.empty()) reasons.emplace_back("it does not record its sources");
    if (entry.cold_cache != spec.cold_cache || entry.in_graph != spec.in_graph)
      reasons.emplace_back("the spec's 'measure' has changed");
    // Unless it is part of a driver, one compiler serves all models.
    const auto [known, is_new] =
        toolkits.try_emplace(backend_of(spec).compiles_on_device ? entry.device : DeviceModel());
    std::optional<std::string>& toolkit = known->second;
    if (is_new && compare_toolkit) toolkit = toolkit_here(spec, known->first, context.listener);
    if (toolkit && release_of(*toolkit) != release_of(entry.toolkit)) {
      reasons.push_back(fmt::format("it was built by {}, but here is {}", entry.toolkit, *toolkit));
    }
    if (!reasons.empty()) check.stale.push_back(row);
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

std::set<fs::path> mark_doubts(Winners& winners, std::span<const Spec> specs,
                               const Context& context) {
  CacheCheck check;
  for (CachedKernel& kernel : winners.cache.kernels) {
    if (kernel.entries.empty()) continue;
    const std::string& name = kernel.definition.name;
    const auto record = winners.latest_specs.find(name);
    const SpecRecord* latest = record != winners.latest_specs.end() ? &record->second : nullptr;
    std::vector<const Spec*> judges;
    for (const Spec& spec : specs) {
      if (spec.name == name) judges.push_back(&spec);
    }
    const std::optional<Spec> recorded = judges.empty() && latest != nullptr
                                             ? read_if_still_there(*latest, name, context)
                                             : std::nullopt;
    if (recorded) judges.push_back(&*recorded);
    if (judges.empty()) {
      judge_by_latest_run(kernel, winners.latest_digests[name], latest);
    } else {
      judge_by_specs(winners.cache, kernel, judges, check, context);
    }
    warn_of_doubts(kernel, context.listener);
  }
  return check.files_read;
}

}  // namespace tunewright::inline tuning
