#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>

#include "tuner/api/caches.h"
#include "tuner/api/find_specs.h"
#include "tuner/expression/suggest.h"
#include "tuner/report/table.h"

namespace tunewright::inline api {
namespace {

void warn_of_strangers(const TuningCache& cache, const std::vector<fs::path>& places,
                       const SpecFiles& files, const Listener& listener) {
  for (const auto& [name, claims] : files) {
    const auto is_claim = [&of_name = claims](const fs::path& given) {
      return of_name.contains(fs::canonical(given));
    };
    if (find_kernel(cache, name) == nullptr && std::ranges::any_of(places, is_claim))
      listener.warn(name + " is not in the cache");
  }
}

}  // namespace

CheckedCache check_cache(const CacheCheckRequest& request, const Context& context) {
  const auto& [file, specs, kernels, ignore_toolkit, strict] = request;
  CheckedCache check;
  check.cache = std::make_shared<TuningCache>(read_cache(file));
  check.files_read = {file};
  const TuningCache& cache = *check.cache;
  SpecFiles files = find_specs(specs, check.files_read, context);
  warn_of_strangers(cache, specs, files, context.listener);
  // A slip of the hand must not pass for a cache that is up to date.
  for (const std::string& name : kernels) {
    if (find_kernel(cache, name) == nullptr && !files.contains(name))
      throw InputError(file.string() + ": " + unknown_name("kernel", name, kernel_names(cache)));
  }
  for (const auto& [definition, entries, failures] : cache.kernels) {
    const std::string& name = definition.name;
    if (entries.empty() || (!kernels.empty() && std::ranges::count(kernels, name) == 0)) continue;
    const std::vector<std::string> claims(files[name].begin(), files[name].end());
    if (claims.size() == 1) {
      check_kernel(cache, context.read_spec(claims[0]), !ignore_toolkit, context, check);
    } else if (!claims.empty()) {
      const std::string reason =
          fmt::format("several specs have its name ({}); name the one to check against",
                      fmt::join(claims, ", "));
      check.stale.push_back({name, nullptr, {reason}});
    } else if (strict) {
      check.stale.push_back({name, nullptr, {"its spec was not found"}});
    } else {
      check.unchecked.push_back(name);
      context.listener.warn(name + " is not checked, since its spec was not found");
    }
  }
  return check;
}

std::vector<std::string> staleness_row(const Staleness& staleness) {
  const auto& [kernel, entry, reasons, is_in_doubt] = staleness;
  const std::string why = fmt::format("{}", fmt::join(reasons, "; "));
  if (entry == nullptr) return {kernel, "", "", "", why};
  return {kernel, entry->device.name, to_text(entry->workload), is_in_doubt ? "no" : "yes", why};
}

std::string describe_staleness(const CacheCheck& check) {
  Table table({"kernel", "device", "workload", "served", "why"});
  std::size_t stale_entries = 0;
  std::string about_kernels;
  for (const Staleness& staleness : check.stale) {
    const std::vector<std::string> row = staleness_row(staleness);
    if (staleness.entry == nullptr) {
      about_kernels += fmt::format("{} fails the check: {}.\n", staleness.kernel, row.back());
      continue;
    }
    table.add(row);
    ++stale_entries;
  }
  if (check.entries == 0 && !about_kernels.empty()) return about_kernels;
  return (stale_entries == 0 ? "" : table.render() + "\n") +
         fmt::format("Stale entries: {} of {}.\n", stale_entries, check.entries) + about_kernels;
}

}  // namespace tunewright::inline api
