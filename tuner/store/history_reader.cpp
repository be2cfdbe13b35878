#include <algorithm>
#include <unordered_map>

#include "tuner/expression/suggest.h"
#include "tuner/store/history.h"
#include "tuner/store/schema.h"
#include "tuner/support/errors.h"
#include "tuner/support/json.h"

namespace tunewright {
namespace {

class HistoryReader {
 public:
  explicit HistoryReader(const std::filesystem::path& file)
      : sqlite_(file, false), version_(prepare_schema(sqlite_, file, false)) {
    sqlite_.execute("BEGIN");  // so that a run which is added meanwhile is not half seen
  }

  History read(const std::vector<std::string>& metrics) && {
    if (version_ >= kHistoryVersion) read_runs();
    if (history_.runs.empty()) return {};
    read_benchmarks();
    for (const std::string& metric : metrics) read_values(metric);
    read_gaps();
    read_acceptances();
    return std::move(history_);
  }

 private:
  void read_runs() {
    Statement row(sqlite_,
                  "SELECT id, date, strftime('%s', date), git_commit, context FROM history_runs "
                  "ORDER BY date, id");
    while (row.step()) {
      run_at_[row.integer(0)] = history_.runs.size();
      // SQLite's own JSON functions are optional before version 3.38.
      const Json::Value load = Json::Path("load_avg[0]").resolve(parse_json(row.text(4)), {});
      history_.runs.push_back({row.integer(0), row.text(1), row.integer(2), row.text(3),
                               load.isNumeric() ? std::optional(load.asDouble()) : std::nullopt});
    }
    Statement setup(sqlite_, "SELECT run, device, toolkit, driver, cache FROM history_setups");
    while (setup.step()) {
      history_.runs[run_at_.at(setup.integer(0))].devices[setup.text(1)] = {
          setup.text(2), setup.text(3), setup.text(4)};
    }
  }

  void read_benchmarks() {
    Statement row(sqlite_,
                  "SELECT id, device, name, renamed_to FROM history_benchmarks "
                  "ORDER BY renamed_to NOT NULL, device, name");
    while (row.step()) {
      if (row.is_null(3)) {
        benchmark_at_[row.integer(0)] = history_.benchmarks.size();
        history_.benchmarks.push_back({row.integer(0), row.text(1), row.text(2)});
      } else {
        benchmark_at_[row.integer(0)] = benchmark_at_.at(row.integer(3));
      }
    }
  }

  std::optional<std::int64_t> metric_id(const std::string& metric) {
    std::vector<std::string> known;
    for (Statement row(sqlite_, "SELECT name, id FROM history_metrics"); row.step();) {
      if (row.text(0) == metric) return row.integer(1);
      known.push_back(row.text(0));
    }
    if (metric == kRealTime) return std::nullopt;  // every benchmark has failed so far
    throw InputError(unknown_name("metric", metric, known));
  }

  void read_values(const std::string& metric) {
    const std::optional<std::int64_t> id = metric_id(metric);
    std::vector<History::Series> series(history_.benchmarks.size());
    for (std::uint32_t run = 0; run < history_.runs.size(); ++run) {
      Statement row(sqlite_,
                    "SELECT benchmark, value FROM history_values WHERE metric = ? AND run = ?", id,
                    history_.runs[run].id);
      while (row.step()) {
        const std::size_t benchmark = benchmark_at_.at(row.integer(0));
        auto& [runs, values] = series[benchmark];
        if (runs.empty() || runs.back() != run) {
          runs.push_back(run);
          values.push_back(row.real(1));
        } else if (row.integer(0) == history_.benchmarks[benchmark].id) {
          values.back() = row.real(1);  // where a run has both its names, the new one counts
        }
      }
    }
    for (std::size_t i = 0; i < series.size(); ++i) {
      if (!series[i].runs.empty()) history_.benchmarks[i].series[metric] = std::move(series[i]);
    }
  }

  void read_gaps() {
    Statement row(sqlite_, "SELECT benchmark, run, status = 'failed', message FROM history_gaps");
    while (row.step()) {
      std::optional<History::Gap>& gap = benchmark_of(row).last_gap;
      const std::size_t run = run_at_.at(row.integer(1));
      if (!gap || gap->run < run) gap = {run, row.integer(2) != 0, row.text(3)};
    }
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
    return history_.benchmarks[benchmark_at_.at(row.integer(0))];
  }

  Sqlite sqlite_;
  std::size_t version_;
  History history_;
  std::unordered_map<std::int64_t, std::size_t> run_at_, benchmark_at_;
};

}  // namespace

History read_history(const std::filesystem::path& file, std::vector<std::string> metrics) {
  if (std::ranges::find(metrics, kRealTime) == metrics.end()) metrics.push_back(kRealTime);
  return HistoryReader(file).read(metrics);
}

}  // namespace tunewright
