#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <map>

#include "tuner/cli/subcommand.h"
#include "tuner/report/table.h"
#include "tuner/support/errors.h"
#include "tuner/support/json.h"

namespace tunewright::inline cli {
namespace {

bool is_look_up(const Json::Value& json) {
  const auto holds_values = [](const Json::Value& object) {
    return object.isObject() &&
           std::none_of(object.begin(), object.end(), [](const Json::Value& value) {
             return value.isArray() || value.isObject();
           });
  };
  return json.isObject() && json["kernel"].isString() && json["device"].isString() &&
         json["match"].isString() && holds_values(json["workload"]) &&
         holds_values(json["tuned_workload"]);
}

std::optional<Json::Value> read_look_up(const std::string& line) try {
  const Json::Value json = parse_json(line);
  return is_look_up(json) ? std::optional(json) : std::nullopt;
} catch (const InputError&) {
  return std::nullopt;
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

  // Equal look-ups are equal lines, so each is parsed once however long the log is.
  std::map<std::string, std::size_t> count_lines() const {
    std::map<std::string, std::size_t> counts;
    for (const std::filesystem::path& file : files) {
      std::ifstream log(file);
      for (std::string line; std::getline(log, line);) ++counts[line];
      if (!log.eof()) throw InputError("cannot read " + file.string());
    }
    counts.erase("");
    return counts;
  }

  ExitStatus run(Console& console) const {
    std::size_t total = 0, exact = 0, unreadable = 0;
    std::vector<Json::Value> untuned;
    for (const auto& [line, count] : count_lines()) {
      const std::optional<Json::Value> look_up = read_look_up(line);
      (look_up ? total : unreadable) += count;
      if (look_up && (*look_up)["match"] == "exact") {
        exact += count;
      } else if (look_up) {
        untuned.emplace_back(*look_up)["count"] = count;
      }
    }
    if (total == 0 && unreadable > 0)
      throw InputError(files[0].string() + " is not a log of look-ups");
    if (unreadable > 0)
      console.listener().warn(fmt::format("lines that are cut or are no look-up: {}", unreadable));
    std::ranges::stable_sort(untuned, std::greater(),
                             [](const Json::Value& item) { return item["count"].asUInt64(); });
    untuned.resize(std::min(untuned.size(), most));

    Table table({">look-ups", "kernel", "device", "workload", "match", "tuned for"});
    for (const Json::Value& item : untuned) {
      table.add({item["count"].asString(), item["kernel"].asString(), item["device"].asString(),
                 to_text(named_values_from_json(item["workload"])), item["match"].asString(),
                 to_text(named_values_from_json(item["tuned_workload"]))});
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
