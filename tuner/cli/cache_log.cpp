#include <fmt/format.h>

#include <algorithm>
#include "tuner/api/caches.h"
#include "tuner/cli/subcommand.h"
#include "tuner/report/table.h"

namespace tunewright::inline cli {
namespace {

// A program logs the axes in its spec's order, and JsonCpp lists them by name.
std::string in_logged_order(const Json::Value& workload) {
  NamedValues axes = named_values_from_json(workload);
  std::ranges::sort(axes, {},
                    [&](const auto& axis) { return workload[axis.first].getOffsetStart(); });
  return to_text(axes);
}

struct CacheLogCommand {
  std::vector<std::filesystem::path> files;
  std::size_t most = 20;

  void declare(Options& options) {
    options.add("files", files, "Logs that programs wrote to $TUNEWRIGHT_LOOKUP_LOG").required();
    options.add("--top", most, "How many workloads to list [20]").within(1);
    options.example("tunewright cache log look-ups.log --top 5",
                    "The five workloads that are most worth tuning next");
  }

  ExitStatus run(Console& console) const {
    auto [total, exact, untuned] = count_look_ups(files, console.listener());
    std::erase_if(untuned, [](const Json::Value& line) { return line["match"] == "exact"; });
    untuned.resize(std::min(untuned.size(), most));

    Table table({">look-ups", "kernel", "device", "workload", "match", "tuned for"});
    for (const Json::Value& item : untuned) {
      table.add({item["count"].asString(), item["kernel"].asString(), item["device"].asString(),
                 in_logged_order(item["workload"]), item["match"].asString(),
                 in_logged_order(item["tuned_workload"])});
    }
    Json::Value json;
    json["look_ups"] = total;
    json["exact"] = exact;
    json["untuned"] = json_array(untuned);
    console.print(json, (untuned.empty() ? "" : table.render() + "\n") +
                            fmt::format("Exact look-ups: {} of {}.\n", exact, total));
    return ExitStatus::success;
  }
};

const Subcommand<CacheLogCommand> kCacheLog(
    "cache log", "List the untuned workloads that production asked for most");

}  // namespace
}  // namespace tunewright::inline cli
