#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

#include "tuner/expression/suggest.h"
#include "tuner/store/history.h"
#include "tuner/store/history_series.h"
#include "tuner/store/join_histories.h"
#include "tuner/store/schema.h"
#include "tuner/support/errors.h"
#include "tuner/support/json.h"

namespace tunewright::inline store {
namespace {

class HistoryReader {
 public:
  explicit HistoryReader(const std::filesystem::path& file)
      : sqlite_(file, false), version_(prepare_schema(sqlite_, file, false)) {
    sqlite_.execute("BEGIN");  // so that a run which is added meanwhile is not half seen
  }

  // As it is stored. The names of all the file's metrics are added to `known`.
  History read(const std::vector<std::string>& metrics, std::set<std::string>& known) && {
    if (version_ >= kHistoryVersion) read_runs();
    if (history_.runs.empty()) return {};
    read_benchmarks();
    read_gaps();
    for (Statement row(sqlite_, "SELECT name, id FROM history_metrics"); row.step();) {
      known.insert(row.text(0));
      if (std::ranges::count(metrics, row.text(0)) > 0) read_values(row.text(0), row.integer(1));
    }
    read_acceptances();
    for (History::Benchmark& benchmark : history_.benchmarks) list_runs(benchmark);
    return std::move(history_);
  }

 private:
  struct StoredName {
    std::size_t benchmark = 0;  // a position in History::benchmarks
    bool is_former = false;     // the benchmark has been renamed since
  };

  void read_runs() {
    Statement row(sqlite_,
                  "SELECT id, date, strftime('%s', date), git_commit, context FROM history_runs "
                  "ORDER BY date, id");
    while (row.step()) {
      run_at_[row.integer(0)] = history_.runs.size();
      // SQLite's own JSON functions are optional before version 3.38.
      const Json::Value context = parse_json(row.text(4));
      const Json::Value load = Json::Path("load_avg[0]").resolve(context, {});
      history_.runs.push_back({row.integer(0), row.text(1), row.integer(2), row.text(3),
                               RunSource::of_context(context),
                               load.isNumeric() ? std::optional(load.asDouble()) : std::nullopt});
    }
    Statement setup(sqlite_, "SELECT run, device, toolkit, driver, cache FROM history_setups");
    while (setup.step()) {
      history_.runs[run_at_.at(setup.integer(0))].devices[setup.text(1)] = {
          setup.text(2), setup.text(3), setup.text(4)};
    }
  }

  void read_benchmarks() {
    const bool has_nvbench = std::ranges::any_of(
        history_.runs, [](const History::Run& run) { return run.source.is_nvbench; });
    std::map<std::pair<std::string, std::string>, std::size_t> places;
    Statement row(sqlite_,
                  "SELECT id, device, name, renamed_to FROM history_benchmarks ORDER BY renamed_to "
                  "NOT NULL, id");
    while (row.step()) {
      StoredName stored{.is_former = !row.is_null(3)};
      if (stored.is_former) {
        stored.benchmark = names_.at(row.integer(3)).benchmark;
      } else {
        const std::string name = has_nvbench ? without_device_index(row.text(2)) : row.text(2);
        const auto [place, is_new] = places.emplace(std::pair(row.text(1), name), places.size());
        if (is_new) history_.benchmarks.push_back({row.text(1), name});
        stored.benchmark = place->second;
      }
      names_[row.integer(0)] = stored;
      history_.benchmarks[stored.benchmark].ids.push_back(row.integer(0));
    }
  }

  void read_values(const std::string& metric, std::int64_t id) {
    std::vector<History::Series> series(history_.benchmarks.size());
    // How many values under the present name each series has from the run that is being read.
    std::vector<int> counts(series.size());
    for (std::uint32_t run = 0; run < history_.runs.size(); ++run) {
      Statement row(sqlite_,
                    "SELECT benchmark, value FROM history_values WHERE metric = ? AND run = ?", id,
                    history_.runs[run].id);
      while (row.step()) {
        const auto [benchmark, is_former] = names_.at(row.integer(0));
        if (failures_.contains({benchmark, run})) continue;
        auto& [runs, values] = series[benchmark];
        if (runs.empty() || runs.back() != run) {
          runs.push_back(run);
          values.push_back(row.real(1));
          counts[benchmark] = 0;
        }
        // Several cards of one model give their mean. A former name counts only alone.
        if (!is_former)
          values.back() = std::lerp(values.back(), row.real(1), 1.0 / ++counts[benchmark]);
      }
    }
    for (std::size_t i = 0; i < series.size(); ++i) {
      if (!series[i].runs.empty()) history_.benchmarks[i].series[metric] = std::move(series[i]);
    }
  }

  void read_gaps() {
    Statement row(sqlite_,
                  "SELECT benchmark, run, status = 'failed' AS failed, message FROM history_gaps "
                  "JOIN history_runs ON id = run ORDER BY date, id, failed");
    while (row.step()) {
      const History::Gap gap{run_at_.at(row.integer(1)), row.integer(2) != 0, row.text(3)};
      benchmark_of(row).gaps.push_back(gap);
      const StoredName& name = names_.at(row.integer(0));
      if (gap.failed && !name.is_former) failures_.insert({name.benchmark, gap.run});
    }
  }

  static void list_runs(History::Benchmark& benchmark) {
    std::vector<std::uint32_t>& runs = benchmark.runs;
    if (benchmark.series.contains(kRealTime)) runs = benchmark.series.at(kRealTime).runs;
    for (const History::Gap& gap : benchmark.gaps) runs.push_back(gap.run);
    std::ranges::sort(runs);
    runs.erase(std::unique(runs.begin(), runs.end()), runs.end());
  }

  void read_acceptances() {
    Statement row(
        sqlite_, "SELECT benchmark, metric, run, level, note FROM history_acceptances ORDER BY id");
    while (row.step()) {
      benchmark_of(row).acceptances.push_back(
          {row.is_null(1) ? std::nullopt : std::optional(row.text(1)), run_at_.at(row.integer(2)),
           row.real(3), row.text(4)});
    }
  }

  History::Benchmark& benchmark_of(const Statement& row) {
    return history_.benchmarks[names_.at(row.integer(0)).benchmark];
  }

  Sqlite sqlite_;
  std::size_t version_;
  History history_;
  std::unordered_map<std::int64_t, std::size_t> run_at_;
  std::unordered_map<std::int64_t, StoredName> names_;
  // By benchmark and run. A failure on one card is not made good by another card of its model.
  std::set<std::pair<std::size_t, std::size_t>> failures_;
};

}  // namespace

History read_history(const std::vector<std::filesystem::path>& files,
                     std::vector<std::string> metrics) {
  metrics.insert(metrics.end(), {kRealTime, kMeanTime});
  std::set<std::string> known;
  std::vector<History> parts;
  parts.reserve(files.size());
  for (const std::filesystem::path& file : files)
    parts.push_back(HistoryReader(file).read(metrics, known));
  History history = join_histories(std::move(parts));
  for (const std::string& metric : metrics) {
    // Every benchmark may have failed so far, and only NVBench gives a mean.
    const bool may_be_absent = metric == kRealTime || metric == kMeanTime;
    if (!history.runs.empty() && !may_be_absent && !known.contains(metric))
      throw InputError(unknown_name("metric", metric, {known.begin(), known.end()}));
  }
  separate_programs(history);
  for (History::Benchmark& benchmark : history.benchmarks) convert_to_last_run(benchmark, history);
  return history;
}

}  // namespace tunewright::inline store
