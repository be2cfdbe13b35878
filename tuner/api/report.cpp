
#include <algorithm>
#include <iterator>
#include "tuner/api/tracking.h"
#include "tuner/report/page.h"
#include "tuner/report/units.h"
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

History read_histories(const HistorySource& source, const std::vector<fs::path>& files) {
  std::vector<std::string> names;
  for (const track::Metric& metric : source.metrics()) names.push_back(metric.name);
  return read_history(files, names);
}

Json::Value warning_data(const Document::Section& section) {
  Json::Value json;
  json["title"] = section.title;
  json["headings"] = json_array(section.headings);
  for (const std::vector<std::string>& row : section.rows) json["rows"].append(json_array(row));
  return json;
}

}  // namespace

History HistorySource::read() const { return read_histories(*this, {database}); }

History HistorySource::read_some() const {
  History history = read();
  if (!history.runs.empty()) return history;
  throw InputError(database.string() + " holds no benchmark runs; `track add` adds one");
}

WrittenReport write_report(const HistorySource& source, const fs::path& output,
                           const Context& context, const ReportOptions& options) {
  const auto& [title, more_databases, warnings] = options;
  std::vector<fs::path> files{source.database};
  files.insert(files.end(), more_databases.begin(), more_databases.end());
  const History history = read_histories(source, files);
  const track::Check check = track::check_history(history, source.metrics());

  Json::Value data;
  data["title"] = title;
  data["warnings"] = Json::arrayValue;
  for (const Document::Section& section : warnings) {
    if (!section.rows.empty()) data["warnings"].append(warning_data(section));
  }
  data["tracking"] = tracking_page_data(history, check);
  data["tuning"] = read_tuning_data(files, context);
  if (data["tracking"].isNull() && data["tuning"].isNull())
    throw InputError(source.database.string() + " holds neither trials nor benchmark runs");
  write_output(output, render_page(data), files);
  return {check.series.size(), history.runs.size(), data["tuning"].size()};
}

}  // namespace tunewright::inline api
