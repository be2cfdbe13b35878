#include <fmt/format.h>

#include <algorithm>

#include "tuner/cli/production_output.h"
#include "tuner/cli/subcommand.h"
#include "tuner/expression/suggest.h"
#include "tuner/production/staleness.h"
#include "tuner/report/table.h"
#include "tuner/spec/yaml_node.h"
#include "tuner/support/errors.h"
#include "tuner/support/files.h"
#include "tuner/support/json.h"

namespace tunewright {
namespace {

using SpecFiles = std::map<std::string, std::set<fs::path>>;  // by kernel

// A folder may hold any YAML, so only what looks like a spec is asked for its name.
void add_if_spec(SpecFiles& found, const fs::path& file, const Listener& listener) try {
  if (file.extension() != ".yaml" && file.extension() != ".yml") return;
  if (const std::string text = read_file(file);
      text.find("backend") == std::string::npos || text.find("arguments") == std::string::npos)
    return;
  found[YamlNode::load(file).at("name").text()].insert(fs::canonical(file));
} catch (const InputError& error) {
  listener.warn(error.what());
}

void search_folder(SpecFiles& found, const fs::path& folder, int depth, CacheCheck& check,
                   const Listener& listener) {
  check.files_read.insert(folder);
  for (const fs::directory_entry& item :
       fs::directory_iterator(folder, fs::directory_options::skip_permission_denied)) {
    if (item.path().filename().string().starts_with('.')) continue;
    std::error_code unreadable;
    if (item.is_regular_file(unreadable)) add_if_spec(found, item, listener);
    if (depth > 0 && item.is_directory(unreadable) &&
        !fs::exists(item.path() / "CMakeCache.txt", unreadable)) {
      search_folder(found, item, depth - 1, check, listener);
    }
  }
}

std::string report_staleness(const CacheCheck& check, Json::Value& json) {
  json["checked"] = check.entries;
  json["stale"] = Json::arrayValue;
  Table table({"kernel", "device", "workload", "why"});
  std::size_t stale_entries = 0;
  std::string about_kernels;
  for (const auto& [kernel, entry, reasons] : check.stale) {
    Json::Value& item = json["stale"].append({});
    item["kernel"] = kernel;
    item["device"] = entry != nullptr ? to_json(entry->device) : Json::Value();
    item["workload"] = entry != nullptr ? to_json(entry->workload) : Json::Value();
    item["reasons"] = json_array(reasons);
    const std::string why = fmt::format("{}", fmt::join(reasons, "; "));
    if (entry == nullptr) {
      about_kernels += fmt::format("{} fails the check: {}.\n", kernel, why);
      continue;
    }
    table.add({kernel, entry->device.name, to_text(entry->workload), why});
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

  // One that was named comes before those that were found.
  SpecFiles find_specs(const TuningCache& cache, CacheCheck& check,
                       const Listener& listener) const {
    SpecFiles named, found;
    for (const fs::path& given : specs) {
      if (fs::is_directory(given)) {
        search_folder(found, given, 1, check, listener);
        continue;
      }
      const std::string name = read_spec(given).name;
      named[name].insert(fs::canonical(given));
      if (find_kernel(cache, name) == nullptr) listener.warn(name + " is not in the cache");
    }
    named.merge(found);
    return named;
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
    SpecFiles files = find_specs(cache, check, console.listener());
    check_kernel_names(cache, files);
    Json::Value json;
    json["unchecked"] = Json::arrayValue;
    for (const auto& [definition, entries] : cache.kernels) {
      const std::string& name = definition.name;
      if (entries.empty() || (!kernels.empty() && std::ranges::count(kernels, name) == 0)) continue;
      const std::vector<std::string> claims(files[name].begin(), files[name].end());
      if (claims.size() == 1) {
        check_kernel(cache, read_spec(claims[0]), !ignore_toolkit, console.listener(), check);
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
}  // namespace tunewright
