
#include <algorithm>
#include <iterator>
#include <map>
#include "tuner/api/tracking.h"
#include "tuner/report/page.h"
#include "tuner/report/units.h"
#include "tuner/store/join_histories.h"
#include "tuner/support/output_files.h"
#include "tuner/tunings/cache_records.h"
#include "tuner/tunings/collect.h"
#include "tuner/tunings/learn_rules.h"
#include "tuner/tunings/served_ranges.h"
#include "tuner/tunings/staleness.h"

namespace tunewright::inline api {

namespace {

Json::Value served_line_data(const ServedLine& line, const std::string& incumbent) {
  Json::Value json;
  json["device"] = line.device.name;
  json["others"] = to_text(line.others);
  json["axis"] = line.axis;
  json["ranges"] = Json::arrayValue;
  for (const auto& [low, high, answer] : line.ranges) {
    Json::Value& range = json["ranges"].append({});
    range["low"] = low;
    range["high"] = high;
    range["configuration"] = describe_parameters(answer.parameters, incumbent);
    range["is_tuned"] = answer.entry.has_value();
  }
  return json;
}

Json::Value read_tuning_data(const std::vector<fs::path>& files, const Context& context) {
  std::vector<Database::TrialOnDevice> trials;
  std::vector<Database::DatedDecision> decisions;
  for (const fs::path& file : files) {
    Database database(file, Database::Mode::existing);
    std::ranges::move(database.all_trials(), std::back_inserter(trials));
    std::ranges::move(database.all_decisions(), std::back_inserter(decisions));
  }
  std::ranges::stable_sort(decisions, {}, &Database::DatedDecision::date);
  Winners winners = collect_winners({}, files, {}, {.warn = [](const std::string&) {}});
  mark_doubts(winners, {}, context);
  learn_rules(winners);

  Json::Value kernels = tuning_page_data(trials, decisions, winners.latest_specs);
  for (Json::Value& json : kernels) {
    const CachedKernel* kernel = find_kernel(winners.cache, json["name"].asString());
    if (kernel == nullptr) continue;
    json["stale"] = std::ranges::count_if(
        kernel->entries, [](const CacheEntry& entry) { return !entry.doubt.empty(); });
    for (const ServedLine& line : served_lines(winners.cache, *kernel))
      json["served"].append(served_line_data(line, json["incumbent"].asString()));
  }
  return kernels;
}

// A metric need be in only one of the files.
History read_histories(const HistorySource& source, const std::vector<fs::path>& files) {
  if (files.size() == 1) return source.read();
  std::map<std::string, std::size_t> files_without;
  std::vector<History> histories;
  for (const fs::path& file : files) {
    std::vector<std::string> held;
    for (const track::Metric& metric : source.metrics()) {
      try {
        if (metric.name != kRealTime) read_history(file, {metric.name});
        held.push_back(metric.name);
      } catch (const InputError&) {
        if (++files_without[metric.name] == files.size()) throw;
      }
    }
    histories.push_back(read_history(file, held));
  }
  return join_histories(std::move(histories));
}

}  // namespace

History HistorySource::read() const {
  std::vector<std::string> names;
  for (const track::Metric& metric : metrics()) names.push_back(metric.name);
  return read_history(database, names);
}

History HistorySource::read_some() const {
  History history = read();
  if (!history.runs.empty()) return history;
  throw InputError(database.string() + " holds no benchmark runs; `track add` adds one");
}

WrittenReport write_report(const HistorySource& source, const fs::path& output,
                           const Context& context, const std::string& title,
                           const std::vector<fs::path>& more_databases) {
  std::vector<fs::path> files{source.database};
  files.insert(files.end(), more_databases.begin(), more_databases.end());
  const History history = read_histories(source, files);
  const track::Check check = track::check_history(history, source.metrics());

  Json::Value data;
  data["title"] = title;
  data["tracking"] = tracking_page_data(history, check);
  data["tuning"] = read_tuning_data(files, context);
  if (data["tracking"].isNull() && data["tuning"].isNull())
    throw InputError(source.database.string() + " holds neither trials nor benchmark runs");
  write_output(output, render_page(data), files);
  return {check.series.size(), history.runs.size(), data["tuning"].size()};
}

}  // namespace tunewright::inline api
