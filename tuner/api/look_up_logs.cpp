#include <fmt/format.h>
#include <algorithm>
#include <fstream>

#include "tuner/api/caches.h"

namespace tunewright::inline api {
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

}  // namespace

LookUpCounts count_look_ups(const std::vector<fs::path>& logs, const Listener& listener) {
  // Equal look-ups are equal lines, so each is parsed once however long the log is.
  std::map<std::string, std::size_t> lines;
  for (const fs::path& file : logs) {
    std::ifstream log(file);
    for (std::string line; std::getline(log, line);) ++lines[line];
    if (!log.eof()) throw InputError("cannot read " + file.string());
  }
  lines.erase("");
  LookUpCounts counts;
  std::size_t unreadable = 0;
  for (const auto& [line, count] : lines) {
    const std::optional<Json::Value> look_up = read_look_up(line);
    (look_up ? counts.total : unreadable) += count;
    if (look_up && (*look_up)["match"] == "exact") counts.exact += count;
    if (look_up) counts.lines.emplace_back(*look_up)["count"] = count;
  }
  if (counts.total == 0 && unreadable > 0)
    throw InputError(logs[0].string() + " is not a log of look-ups");
  if (unreadable > 0)
    listener.warn(fmt::format("lines that are cut or are no look-up: {}", unreadable));
  std::ranges::stable_sort(counts.lines, std::greater(),
                           [](const Json::Value& item) { return item["count"].asUInt64(); });
  return counts;
}

}  // namespace tunewright::inline api
