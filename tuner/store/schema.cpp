#include "tuner/store/schema.h"

#include <fmt/format.h>

#include <array>

#include "tuner/support/errors.h"

namespace tunewright::inline store {
namespace {

constexpr std::int64_t kApplicationId = 0x54574442;  // "TWDB"

// Step i leads from version i to version i + 1. A released step never changes, not even in its
// comments, which SQLite keeps. A new one needs a file in tests/golden.
constexpr std::array kMigrations{R"(
CREATE TABLE runs (
  id INTEGER PRIMARY KEY,
  started TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
  tunewright TEXT NOT NULL,
  kernel TEXT NOT NULL,
  definition TEXT NOT NULL,     -- JSON
  backend TEXT NOT NULL,
  device TEXT NOT NULL,
  architecture TEXT NOT NULL,
  multiprocessors INTEGER NOT NULL,
  memory_bytes INTEGER NOT NULL,
  attributes TEXT NOT NULL,     -- JSON
  uuid TEXT NOT NULL,
  driver TEXT NOT NULL,
  toolkit TEXT NOT NULL
);
CREATE TABLE trials (
  id INTEGER PRIMARY KEY,
  run INTEGER NOT NULL REFERENCES runs,
  key TEXT NOT NULL UNIQUE,
  context TEXT NOT NULL,
  kernel TEXT NOT NULL,
  workload TEXT NOT NULL,       -- JSON
  configuration TEXT,           -- JSON; NULL for the baseline
  status TEXT NOT NULL,
  message TEXT NOT NULL,
  time_ms REAL,
  samples_ms TEXT NOT NULL,     -- JSON
  cold_cache INTEGER NOT NULL,
  throttled INTEGER NOT NULL,
  run_limit_seconds REAL NOT NULL,
  code_hash TEXT NOT NULL
);
CREATE INDEX trials_by_context ON trials (context);
CREATE TABLE decisions (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  run INTEGER NOT NULL REFERENCES runs,
  key TEXT NOT NULL UNIQUE,
  decided TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
  result TEXT NOT NULL          -- JSON, as `tune --json` prints it
);
)",
                                 R"(
CREATE TABLE history_runs (
  id INTEGER PRIMARY KEY,
  key TEXT NOT NULL UNIQUE,
  date TEXT NOT NULL,           -- ISO 8601, in UTC; with `id`, the order of the runs
  git_commit TEXT NOT NULL,
  context TEXT NOT NULL         -- JSON, as in the run's file
);
CREATE TABLE history_setups (
  run INTEGER NOT NULL REFERENCES history_runs,
  device TEXT NOT NULL,
  toolkit TEXT NOT NULL,
  driver TEXT NOT NULL,
  cache TEXT NOT NULL,
  PRIMARY KEY (run, device)
) WITHOUT ROWID;
CREATE TABLE history_benchmarks (
  id INTEGER PRIMARY KEY,
  device TEXT NOT NULL,
  name TEXT NOT NULL,
  renamed_to INTEGER REFERENCES history_benchmarks,
  UNIQUE (device, name)
);
CREATE TABLE history_metrics (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE
);
-- In this order, a new run is appended and one metric is read without the others.
CREATE TABLE history_values (
  metric INTEGER NOT NULL REFERENCES history_metrics,
  run INTEGER NOT NULL REFERENCES history_runs,
  benchmark INTEGER NOT NULL REFERENCES history_benchmarks,
  value REAL NOT NULL,          -- the median of the repetitions; times are in nanoseconds
  PRIMARY KEY (metric, run, benchmark)
) WITHOUT ROWID;
CREATE TABLE history_gaps (
  run INTEGER NOT NULL REFERENCES history_runs,
  benchmark INTEGER NOT NULL REFERENCES history_benchmarks,
  status TEXT NOT NULL,         -- failed or skipped
  message TEXT NOT NULL,
  PRIMARY KEY (run, benchmark)
) WITHOUT ROWID;
CREATE TABLE history_acceptances (
  id INTEGER PRIMARY KEY,
  accepted TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
  benchmark INTEGER NOT NULL REFERENCES history_benchmarks,
  metric TEXT,                  -- NULL, like `level`, where its absence is accepted
  run INTEGER NOT NULL REFERENCES history_runs,
  level REAL,
  note TEXT NOT NULL
);
)",
                                 R"(
ALTER TABLE trials ADD COLUMN clock_ratio REAL;
ALTER TABLE trials ADD COLUMN gate_dropped INTEGER NOT NULL DEFAULT 0;
ALTER TABLE trials ADD COLUMN version TEXT NOT NULL DEFAULT '';
ALTER TABLE trials ADD COLUMN rejected_under TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN spec TEXT;
CREATE INDEX failed_trials ON trials (version) WHERE status IN ('wrong_result', 'crashed');
)"};

std::int64_t ask(Sqlite& database, std::string_view sql) {
  Statement statement(database, sql);
  statement.step();
  return statement.integer(0);
}

std::size_t checked_version(Sqlite& database, const std::filesystem::path& file, bool may_create) {
  const bool empty = ask(database, "SELECT count(*) FROM sqlite_master") == 0;
  if (empty && may_create) return 0;
  if (empty) throw InputError(file.string() + " is empty: no run has stored anything in it");
  if (ask(database, "PRAGMA application_id") != kApplicationId) {
    throw InputError(file.string() + " is not a Tunewright results database");
  }
  const std::size_t version = ask(database, "PRAGMA user_version");
  if (version > kMigrations.size()) {
    throw InputError(fmt::format("{} has format version {}, which needs a newer Tunewright",
                                 file.string(), version));
  }
  return version;
}

}  // namespace

std::size_t prepare_schema(Sqlite& database, const std::filesystem::path& file, bool may_create) {
  const std::size_t version = checked_version(database, file, may_create);
  if (!may_create || version == kMigrations.size()) return version;
  database.execute("BEGIN IMMEDIATE");
  // Asked again, since another run may have got here first.
  for (std::size_t i = checked_version(database, file, may_create); i < kMigrations.size(); ++i) {
    database.execute(kMigrations[i]);
  }
  database.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; COMMIT",
                               kApplicationId, kMigrations.size())
                       .c_str());
  return kMigrations.size();
}

}  // namespace tunewright::inline store
