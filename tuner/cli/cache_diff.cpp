#include <fmt/format.h>

#include "tuner/cli/subcommand.h"
#include "tuner/report/table.h"
#include "tuner/report/units.h"
#include "tuner/support/json.h"
#include "tuner/tunings/collect.h"
#include "tuner/tunings/compare_caches.h"

namespace tunewright::inline cli {
namespace {

std::string describe_side(const std::optional<CacheEntry>& entry) {
  return entry ? fmt::format("{} ({})", describe_parameters(entry->parameters),
                             format_milliseconds(entry->best_ms))
               : "-";
}

struct CacheDiffCommand {
  std::filesystem::path old_file, new_file;

  void declare(Options& options) {
    options.add("old", old_file, "A .twc file").required();
    options.add("new", new_file, "Another").required();
    options.example("tunewright cache diff old.twc tunings.twc",
                    "See what a new tuning has changed");
  }

  ExitStatus run(Console& console) const {
    const TuningCache before = read_cache(old_file);
    const CacheChanges changes = compare_caches(before, read_cache(new_file));
    Table table({"change", "kernel", "device", "workload", "old", "new"});
    Json::Value json;
    json["kernels"] = json["entries"] = Json::arrayValue;
    for (const auto& [change, names] : {std::pair{"added", &changes.added_kernels},
                                        {"removed", &changes.removed_kernels},
                                        {"redefined", &changes.redefined}}) {
      for (const std::string& name : *names) {
        Json::Value& item = json["kernels"].append({});
        item["kernel"] = name;
        item["change"] = change;
        table.add({change, name, "", "", "", ""});
      }
    }
    for (const EntryChange& change : changes.entries) {
      Json::Value& item = json["entries"].append(to_json(change.key));
      item["change"] = std::string(change.kind());
      item["old"] = or_null(change.before);
      item["new"] = or_null(change.after);
      table.add({std::string(change.kind()), change.key.kernel, change.key.device.name,
                 to_text(change.key.workload), describe_side(change.before),
                 describe_side(change.after)});
    }
    console.print(
        json, changes.empty() ? "The caches have the same kernels and entries.\n" : table.render());
    return changes.empty() ? ExitStatus::success : ExitStatus::no;
  }
};

const Subcommand<CacheDiffCommand> kCacheDiff("cache diff", "List what differs between two caches");

}  // namespace
}  // namespace tunewright::inline cli
