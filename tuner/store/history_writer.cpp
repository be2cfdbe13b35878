#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tuner/store/history.h"
#include "tuner/store/inserts.h"
#include "tuner/store/schema.h"

namespace tunewright::inline store {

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

std::int64_t HistoryWriter::benchmark_id(const std::string& device, const std::string& name) {
  Statement known(sqlite_, "SELECT id FROM history_benchmarks WHERE device = ? AND name = ?",
                  device, name);
  if (known.step()) return known.integer(0);
  return returned_id({sqlite_,
                      "INSERT INTO history_benchmarks (device, name) VALUES (?, ?) RETURNING id",
                      device, name});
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

  std::map<std::string, std::int64_t> metrics;
  for (Statement row(sqlite_, "SELECT name, id FROM history_metrics"); row.step();) {
    metrics[row.text(0)] = row.integer(1);
  }

  for (const BenchmarkResult& result : run.results) {
    const std::int64_t benchmark = benchmark_id(result.device, result.name);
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
  // The run tells the programs of a shared name apart, unless it is one from which they are absent.
  const bool by_name = benchmark.shares_name && !acceptance.metric;
  const std::int64_t id =
      by_name ? benchmark_id(benchmark.device, benchmark.name) : benchmark.ids[0];
  Statement(sqlite_,
            "INSERT INTO history_acceptances (benchmark, metric, run, level, note) "
            "VALUES (?, ?, ?, ?, ?)",
            id, acceptance.metric, history.runs[acceptance.run].id,
            acceptance.metric ? std::optional(acceptance.level) : std::nullopt, acceptance.note)
      .step();
}

void HistoryWriter::rename(const History& history, const History::Benchmark& from,
                           const History::Benchmark& to) {
  std::vector<std::int64_t> runs;
  runs.reserve(from.runs.size());
  for (const std::uint32_t run : from.runs) runs.push_back(history.runs[run].id);
  // Its past moves to names of its own, which point to the new one. The old name stays with any
  // other program that has it, and is else free.
  for (const std::int64_t id : from.ids) {
    const std::int64_t past =
        returned_id({sqlite_,
                     "INSERT INTO history_benchmarks (device, name, renamed_to) "
                     "SELECT device, name || ' (renamed, ' || (SELECT max(id) + 1 FROM "
                     "history_benchmarks) || ')', ?2 "
                     "FROM history_benchmarks WHERE id = ?1 RETURNING id",
                     id, to.ids[0]});
    for (const char* table : {"history_values", "history_gaps", "history_acceptances"}) {
      Statement(
          sqlite_,
          fmt::format("UPDATE {} SET benchmark = ?2 WHERE benchmark = ?1 AND (?3 OR run IN ({}))",
                      table, fmt::join(runs, ",")),
          id, past, !from.shares_name)
          .step();
    }
  }
}

}  // namespace tunewright::inline store
