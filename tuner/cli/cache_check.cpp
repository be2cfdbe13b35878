
#include "tuner/api/caches.h"
#include "tuner/cli/target_options.h"
#include "tuner/support/output_files.h"

namespace tunewright::inline cli {
namespace {

struct CacheCheckCommand : CacheCheckRequest {
  static constexpr bool kCompiles = true;
  TargetOptions target;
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
    target.declare(options);
    options.add("--depfile", depfile,
                "Write a make rule with the files that were read to this .d file");
    options.example("tunewright cache check tunings.twc kernel.yaml",
                    "Fail if the kernel has changed since it was tuned");
    options.example("tunewright cache check tunings.twc specs/ --strict",
                    "The same for every kernel of the cache");
  }

  ExitStatus run(Console& console) const {
    target.apply(console.context());
    if (depfile) check_depfile(*depfile);
    const CheckedCache check = check_cache(*this, console.context());
    if (depfile) write_depfile(*depfile, check.files_read);
    Json::Value json;
    json["checked"] = check.entries;
    json["unchecked"] = json_array(check.unchecked);
    json["stale"] = Json::arrayValue;
    for (const auto& [kernel, entry, reasons, is_in_doubt] : check.stale) {
      Json::Value& item = json["stale"].append({});
      item["kernel"] = kernel;
      item["device"] = entry != nullptr ? to_json(entry->device) : Json::Value();
      item["workload"] = entry != nullptr ? to_json(entry->workload) : Json::Value();
      item["reasons"] = json_array(reasons);
      item["in_doubt"] = is_in_doubt;
    }
    console.print(json, describe_staleness(check));
    return check.stale.empty() ? ExitStatus::success : ExitStatus::no;
  }
};

const Subcommand<CacheCheckCommand> kCacheCheck(
    "cache check", "Name the entries that were measured on other code than today's");

}  // namespace
}  // namespace tunewright::inline cli
