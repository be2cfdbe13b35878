#include <fmt/format.h>

#include "tuner/cli/production_output.h"
#include "tuner/cli/subcommand.h"
#include "tuner/production/staleness.h"
#include "tuner/report/table.h"
#include "tuner/spec/yaml_node.h"
#include "tuner/support/errors.h"
#include "tuner/support/files.h"
#include "tuner/support/json.h"

namespace tunewright {
namespace {

// A folder may hold any YAML, so only what claims to be one of the cache's kernels is read as a
// spec.
bool is_spec_in(const TuningCache& cache, const fs::path& file) try {
  if (file.extension() != ".yaml" && file.extension() != ".yml") return false;
  const YamlNode root = YamlNode::load(file);
  return root.find("backend") != nullptr && find_kernel(cache, root.at("name").text()) != nullptr;
} catch (const InputError&) {
  return false;
}

std::set<fs::path> spec_files_in(const TuningCache& cache, const fs::path& given) {
  if (!fs::is_directory(given)) return {given};
  std::set<fs::path> files;
  for (const fs::directory_entry& item : fs::directory_iterator(given)) {
    if (is_spec_in(cache, item.path())) files.insert(item.path());
  }
  return files;
}

std::string report_staleness(const CacheCheck& check, Json::Value& json) {
  json["checked"] = check.entries;
  json["stale"] = Json::arrayValue;
  Table table({"kernel", "device", "workload", "why"});
  std::size_t stale_entries = 0;
  for (const auto& [kernel, entry, reasons] : check.stale) {
    Json::Value& item = json["stale"].append({});
    item["kernel"] = kernel;
    item["device"] = entry != nullptr ? to_json(entry->device) : Json::Value();
    item["workload"] = entry != nullptr ? to_json(entry->workload) : Json::Value();
    item["reasons"] = json_array(reasons);
    table.add({kernel, entry != nullptr ? entry->device.name : "",
               entry != nullptr ? to_text(entry->workload) : "",
               fmt::format("{}", fmt::join(reasons, "; "))});
    stale_entries += entry != nullptr ? 1 : 0;
  }
  return (check.stale.empty() ? "" : table.render() + "\n") +
         fmt::format("Stale entries: {} of {}.\n", stale_entries, check.entries);
}

struct CacheCheckCommand {
  fs::path file;
  std::vector<fs::path> specs;
  bool ignore_toolkit = false;
  std::optional<fs::path> depfile;

  void declare(Options& options) {
    options.add("file", file, "A .twc file").required();
    options.add("specs", specs, "YAML specs, or folders that hold them").required().names_specs();
    options.add_flag("--ignore-toolkit", ignore_toolkit,
                     "Do not compare the compiler's version with this machine's");
    options.add("--depfile", depfile, "Write a make rule with the files that were read");
  }

  ExitStatus run(Console& console) const {
    const TuningCache cache = read_cache(file);
    if (depfile) check_output(*depfile, {file});
    CacheCheck check{.files_read = {file}};
    std::set<std::string> seen;
    for (const fs::path& given : specs) {
      for (const fs::path& spec_file : spec_files_in(cache, given)) {
        const Spec spec = read_spec(spec_file);
        if (!seen.insert(spec.name).second) continue;
        if (find_kernel(cache, spec.name) != nullptr) {
          check_kernel(cache, spec, !ignore_toolkit, console.listener(), check);
        } else {
          console.listener().warn(spec.name + " is not in the cache");
        }
      }
    }
    Json::Value json;
    json["unchecked"] = Json::arrayValue;
    for (const auto& [definition, entries] : cache.kernels) {
      if (entries.empty() || seen.contains(definition.name)) continue;
      json["unchecked"].append(definition.name);
      console.listener().warn(definition.name + " is not checked, since its spec was not given");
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
}  // namespace tunewright
