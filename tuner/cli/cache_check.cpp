#include <fmt/format.h>

#include <algorithm>

#include "tuner/api/find_specs.h"
#include "tuner/cli/subcommand.h"
#include "tuner/expression/suggest.h"
#include "tuner/report/table.h"
#include "tuner/support/errors.h"
#include "tuner/support/files.h"
#include "tuner/support/json.h"
#include "tuner/support/output_files.h"
#include "tuner/tunings/collect.h"
#include "tuner/tunings/staleness.h"

namespace tunewright::inline cli {
namespace {

std::string report_staleness(const CacheCheck& check, Json::Value& json) {
  json["checked"] = check.entries;
  json["stale"] = Json::arrayValue;
  Table table({"kernel", "device", "workload", "served", "why"});
  std::size_t stale_entries = 0;
  std::string about_kernels;
  for (const auto& [kernel, entry, reasons, is_in_doubt] : check.stale) {
    Json::Value& item = json["stale"].append({});
    item["kernel"] = kernel;
    item["device"] = entry != nullptr ? to_json(entry->device) : Json::Value();
    item["workload"] = entry != nullptr ? to_json(entry->workload) : Json::Value();
    item["reasons"] = json_array(reasons);
    item["in_doubt"] = is_in_doubt;
    const std::string why = fmt::format("{}", fmt::join(reasons, "; "));
    if (entry == nullptr) {
      about_kernels += fmt::format("{} fails the check: {}.\n", kernel, why);
      continue;
    }
    table.add(
        {kernel, entry->device.name, to_text(entry->workload), is_in_doubt ? "no" : "yes", why});
    ++stale_entries;
  }
  if (check.entries == 0 && !about_kernels.empty()) return about_kernels;
  return (stale_entries == 0 ? "" : table.render() + "\n") +
         fmt::format("Stale entries: {} of {}.\n", stale_entries, check.entries) + about_kernels;
}

struct CacheCheckCommand {
  fs::path file;
  std::vector<fs::path> specs;
  std::vector<std::string> kernels;
  bool ignore_toolkit = false, strict = false;
  std::optional<fs::path> depfile;

  void declare(Options& options) {
    options.add("file", file, "A .twc file").required();
    options.add("specs", specs, "YAML specs, or folders that hold them").required().names_specs();
    options.add("--kernel", kernels, "Only this kernel; may be repeated")
        .shown_as("NAME")
        .one_at_a_time();
    options.add_flag("--strict", strict, "Count a kernel whose spec was not found as stale");
    options.add_flag("--ignore-toolkit", ignore_toolkit,
                     "Do not compare the compiler's version with this machine's");
    options.add("--depfile", depfile,
                "Write a make rule with the files that were read to this .d file");
    options.example("tunewright cache check tunings.twc kernel.yaml",
                    "Fail if the kernel has changed since it was tuned");
    options.example("tunewright cache check tunings.twc specs/ --strict",
                    "The same for every kernel of the cache");
  }

  void warn_of_strangers(const TuningCache& cache, const SpecFiles& files,
                         const Listener& listener) const {
    for (const auto& [name, claims] : files) {
      const auto is_claim = [&of_name = claims](const fs::path& given) {
        return of_name.contains(fs::canonical(given));
      };
      if (find_kernel(cache, name) == nullptr && std::ranges::any_of(specs, is_claim))
        listener.warn(name + " is not in the cache");
    }
  }

  // A slip of the hand must not pass for a cache that is up to date.
  void check_kernel_names(const TuningCache& cache, const SpecFiles& files) const {
    const std::vector<std::string> known = kernel_names(cache);
    for (const std::string& name : kernels) {
      if (std::ranges::count(known, name) == 0 && !files.contains(name))
        throw InputError(file.string() + ": " + unknown_name("kernel", name, known));
    }
  }

  ExitStatus run(Console& console) const {
    const TuningCache cache = read_cache(file);
    if (depfile) check_depfile(*depfile);
    CacheCheck check{.files_read = {file}};
    SpecFiles files = find_specs(specs, check.files_read, console.context());
    warn_of_strangers(cache, files, console.listener());
    check_kernel_names(cache, files);
    Json::Value json;
    json["unchecked"] = Json::arrayValue;
    for (const auto& [definition, entries, failures] : cache.kernels) {
      const std::string& name = definition.name;
      if (entries.empty() || (!kernels.empty() && std::ranges::count(kernels, name) == 0)) continue;
      const std::vector<std::string> claims(files[name].begin(), files[name].end());
      if (claims.size() == 1) {
        check_kernel(cache, console.context().read_spec(claims[0]), !ignore_toolkit,
                     console.context(), check);
      } else if (strict || !claims.empty()) {
        check.stale.push_back(
            {name,
             nullptr,
             {claims.empty()
                  ? "its spec was not found"
                  : fmt::format("several specs have its name ({}); name the one to check against",
                                fmt::join(claims, ", "))}});
      } else {
        json["unchecked"].append(name);
        console.listener().warn(name + " is not checked, since its spec was not found");
      }
    }
    if (depfile) write_depfile(*depfile, check.files_read);
    const std::string report = report_staleness(check, json);
    console.print(json, report);
    return check.stale.empty() ? ExitStatus::success : ExitStatus::no;
  }
};

const Subcommand<CacheCheckCommand> kCacheCheck(
    "cache check", "Name the entries that were measured on other code than today's");

}  // namespace
}  // namespace tunewright::inline cli
