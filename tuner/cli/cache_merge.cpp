#include <fmt/format.h>

#include "tuner/cli/subcommand.h"
#include "tuner/report/table.h"
#include "tuner/support/errors.h"
#include "tuner/support/files.h"
#include "tuner/support/json.h"
#include "tuner/support/output_files.h"
#include "tuner/tunings/collect.h"
#include "tuner/tunings/compare_caches.h"

namespace tunewright::inline cli {
namespace {

struct CacheMergeCommand {
  std::vector<fs::path> files;
  fs::path output;
  OnConflict rule = OnConflict::last;

  void declare(Options& options) {
    options.add("files", files, ".twc files, the oldest first").required();
    options.add("-o,--output", output, "The .twc file to write, which may be one of them")
        .required();
    options.add_choice(
        "--on-conflict", "rule", kConflictRuleNames,
        [this](std::size_t i) { rule = static_cast<OnConflict>(i); },
        "Keep the last, the first or the faster entry, or fail and write nothing [last]");
    options.example("tunewright cache merge a100.twc h100.twc -o tunings.twc",
                    "One cache for two GPU models");
    options.example(
        "tunewright cache merge tunings.twc new.twc -o tunings.twc --on-conflict faster",
        "Keep the faster of two entries");
  }

  ExitStatus run(Console& console) const {
    if (output.extension() != ".twc")
      throw InputError(output.string() + ": the name must end in .twc");
    check_output(output, {});
    TuningCache merged;
    Table table({"kernel", "device", "workload", "kept", "from", "dropped", "because"});
    Json::Value json;
    Json::Value& conflicts = json["conflicts"] = Json::arrayValue;
    for (const fs::path& file : files) {
      for (const auto& [kernel, kept, dropped, kept_later, reason] :
           merge_cache(merged, read_cache(file), rule)) {
        Json::Value& item = conflicts.append({});
        item["kernel"] = kernel;
        item["file"] = file.string();
        item["kept_later"] = kept_later;
        item["kept"] = or_null(kept);
        item["dropped"] = or_null(dropped);
        item["reason"] = reason;
        const auto winner = [](const std::optional<CacheEntry>& entry) {
          return entry ? describe_parameters(entry->parameters) : "";
        };
        table.add({kernel, dropped ? dropped->device.name : "",
                   dropped ? to_text(dropped->workload) : "", winner(kept),
                   kept_later ? file.string() : "before " + file.string(), winner(dropped),
                   reason});
      }
    }
    std::size_t entries = 0;
    for (const CachedKernel& kernel : merged.kernels) entries += kernel.entries.size();
    const bool refused = rule == OnConflict::fail && !conflicts.empty();
    if (!refused) replace_file(output, encode_cache(merged));
    json["output"] = refused ? Json::Value() : output.string();
    json["entries"] = entries;
    console.print(
        json, (conflicts.empty() ? "" : table.render() + "\n") +
                  (refused ? fmt::format("Conflicts: {}. Nothing was written; `--on-conflict last` "
                                         "would end them as above.\n",
                                         conflicts.size())
                           : fmt::format("Wrote {}. Entries: {}. Conflicts: {}.\n", output.string(),
                                         entries, conflicts.size())));
    return refused ? ExitStatus::no : ExitStatus::success;
  }
};

const Subcommand<CacheMergeCommand> kCacheMerge("cache merge",
                                                "Join caches, and say how each conflict ended");

}  // namespace
}  // namespace tunewright::inline cli
