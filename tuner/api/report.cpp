
#include "tuner/api/tracking.h"
#include "tuner/report/page.h"
#include "tuner/support/output_files.h"

namespace tunewright::inline api {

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
                           const std::string& title) {
  const History history = source.read();
  const track::Check check = track::check_history(history, source.metrics());
  Database database(source.database, Database::Mode::existing);
  Json::Value data;
  data["title"] = title;
  data["tracking"] = tracking_page_data(history, check);
  data["tuning"] = tuning_page_data(database.all_trials(), database.all_decisions());
  if (data["tracking"].isNull() && data["tuning"].isNull())
    throw InputError(source.database.string() + " holds neither trials nor benchmark runs");
  write_output(output, render_page(data), {source.database});
  return {check.series.size(), history.runs.size(), data["tuning"].size()};
}

}  // namespace tunewright::inline api
