#include "tuner/store/history.h"
#include "tuner/store/inserts.h"
#include "tuner/store/schema.h"

namespace tunewright {

HistoryWriter::HistoryWriter(const std::filesystem::path& file) : sqlite_(file, true) {
  prepare_schema(sqlite_, file, true);
  sqlite_.execute("BEGIN IMMEDIATE");
}

std::optional<std::string> HistoryWriter::utc_date(const std::string& text) {
  // SQLite needs a colon in the zone, and would take a bare number, a time of day or 30 February.
  Statement row(sqlite_,
                "SELECT strftime('%Y-%m-%dT%H:%M:%SZ', CASE WHEN ?1 = '' THEN 'now' "
                "WHEN ?1 GLOB '*:*[+-][0-9][0-9][0-9][0-9]' "
                "THEN substr(?1, 1, length(?1) - 2) || ':' || substr(?1, -2) "
                "ELSE ?1 END, '+0 seconds') "
                "WHERE ?1 = '' OR date(substr(?1, 1, 10), '+0 days') = substr(?1, 1, 10)",
                text);
  return row.step() && !row.is_null(0) ? std::optional(row.text(0)) : std::nullopt;
}

bool HistoryWriter::is_in_the_future(const std::string& date) {
  return Statement(sqlite_, "SELECT 1 WHERE julianday(?) > julianday('now', '+1 day')", date)
      .step();
}

std::optional<HistoryWriter::KnownRun> HistoryWriter::find_run(const std::string& key) {
  Statement row(sqlite_, "SELECT date, git_commit FROM history_runs WHERE key = ?", key);
  return row.step() ? std::optional(KnownRun{row.text(0), row.text(1)}) : std::nullopt;
}

void HistoryWriter::add_run(const std::string& key, const BenchmarkRun& run) {
  const std::int64_t id = returned_id(
      {sqlite_,
       "INSERT INTO history_runs (key, date, git_commit, context) VALUES (?, ?, ?, ?) RETURNING id",
       key, run.date, run.commit, run.context});
  for (const auto& [device, setup] : run.devices) {
    Statement(sqlite_, "INSERT INTO history_setups VALUES (?, ?, ?, ?, ?)", id, device,
              setup.toolkit, setup.driver, setup.cache)
        .step();
  }

  std::map<std::pair<std::string, std::string>, std::int64_t> benchmarks;
  for (Statement row(sqlite_, "SELECT device, name, id FROM history_benchmarks"); row.step();) {
    benchmarks[{row.text(0), row.text(1)}] = row.integer(2);
  }
  std::map<std::string, std::int64_t> metrics;
  for (Statement row(sqlite_, "SELECT name, id FROM history_metrics"); row.step();) {
    metrics[row.text(0)] = row.integer(1);
  }

  for (const BenchmarkResult& result : run.results) {
    std::int64_t& benchmark = benchmarks[{result.device, result.name}];
    if (benchmark == 0) {
      benchmark = returned_id(
          {sqlite_, "INSERT INTO history_benchmarks (device, name) VALUES (?, ?) RETURNING id",
           result.device, result.name});
    }
    if (result.status != BenchmarkResult::Status::measured) {
      const std::string status =
          result.status == BenchmarkResult::Status::failed ? "failed" : "skipped";
      Statement(sqlite_, "INSERT INTO history_gaps VALUES (?, ?, ?, ?)", id, benchmark, status,
                result.message)
          .step();
    }
    for (const auto& [name, value] : result.metrics) {
      std::int64_t& metric = metrics[name];
      if (metric == 0) {
        metric = returned_id(
            {sqlite_, "INSERT INTO history_metrics (name) VALUES (?) RETURNING id", name});
      }
      Statement(sqlite_, "INSERT INTO history_values VALUES (?, ?, ?, ?)", metric, id, benchmark,
                value)
          .step();
    }
  }
}

void HistoryWriter::accept(const History& history, const History::Benchmark& benchmark,
                           const History::Acceptance& acceptance) {
  Statement(sqlite_,
            "INSERT INTO history_acceptances (benchmark, metric, run, level, note) "
            "VALUES (?, ?, ?, ?, ?)",
            benchmark.id, acceptance.metric, history.runs[acceptance.run].id,
            acceptance.metric ? std::optional(acceptance.level) : std::nullopt, acceptance.note)
      .step();
}

void HistoryWriter::rename(const History::Benchmark& from, const History::Benchmark& to) {
  Statement(sqlite_, "UPDATE history_benchmarks SET renamed_to = ?2 WHERE ?1 IN (id, renamed_to)",
            from.id, to.id)
      .step();
  // Else a later benchmark of the old name would be taken for this one.
  Statement(sqlite_,
            "UPDATE history_benchmarks SET name = name || ' (renamed, ' || id || ')' WHERE id = ?",
            from.id)
      .step();
}

}  // namespace tunewright
