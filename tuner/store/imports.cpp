#include "tuner/store/imports.h"

#include <sqlite3.h>

#include <set>
#include <tuple>

#include "tuner/store/schema.h"
#include "tuner/store/sqlite.h"
#include "tuner/support/interrupt.h"
#include "tuner/support/json.h"

namespace tunewright {
namespace {

std::int64_t insert_imported_run(Sqlite& sqlite, const ImportedRun& run) {
  Statement(sqlite,
            "INSERT INTO runs (tunewright, kernel, definition, backend, device, toolkit, "
            "architecture, multiprocessors, memory_bytes, attributes, uuid, driver) "
            "VALUES (?, ?, ?, ?, ?, ?, '', 0, 0, '{}', '', '')",
            std::string(TUNEWRIGHT_VERSION), run.definition.name,
            compact_json(to_json(run.definition)), std::string(kImportedBackend), run.device,
            run.source)
      .step();
  return sqlite3_last_insert_rowid(sqlite.handle());
}

void insert_imported_trial(Sqlite& sqlite, std::int64_t run, const Trial& trial) {
  std::optional<std::string> configuration;
  if (trial.configuration) configuration = compact_json(to_json(*trial.configuration));
  Statement(sqlite,
            "INSERT INTO trials (run, key, context, kernel, workload, configuration, status, "
            "message, time_ms, samples_ms, cold_cache, throttled, run_limit_seconds, code_hash) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, '')",
            run, trial.key, trial.context, trial.kernel, compact_json(to_json(trial.workload)),
            configuration, std::string(name_of(trial.status)), trial.message, trial.time_ms,
            compact_json(json_array(trial.samples_ms)), trial.cold_cache, trial.throttled)
      .step();
}

// The workload, configuration, status and time.
using Measurement = std::tuple<std::string, std::string, std::string, double>;

Measurement measurement_of(const Trial& trial) {
  return {compact_json(to_json(trial.workload)),
          trial.configuration ? compact_json(to_json(*trial.configuration)) : "",
          std::string(name_of(trial.status)), trial.time_ms.value_or(0)};
}

// An export may come back to its own database, whose trials have other keys.
std::set<Measurement> own_measurements(Sqlite& sqlite, const ImportedRun& run) {
  std::set<Measurement> known;
  Statement row(sqlite,
                "SELECT workload, ifnull(configuration, ''), status, ifnull(time_ms, 0) FROM runs "
                "JOIN trials ON trials.run = runs.id "
                "WHERE runs.kernel = ? AND device = ? AND backend != ?",
                run.definition.name, run.device, std::string(kImportedBackend));
  while (row.step()) known.emplace(row.text(0), row.text(1), row.text(2), row.real(3));
  return known;
}

}  // namespace

std::vector<std::size_t> store_imported(const std::filesystem::path& database,
                                        std::span<const ImportedRun> runs) {
  Sqlite sqlite(database, true);
  prepare_schema(sqlite, database, true);
  sqlite.execute("BEGIN IMMEDIATE");  // closing the connection before the commit undoes it all
  std::vector<std::size_t> added;
  for (const ImportedRun& run : runs) {
    std::size_t& count = added.emplace_back();
    std::int64_t id = 0;
    const std::set<Measurement> own = own_measurements(sqlite, run);
    for (const Trial& trial : run.trials) {
      throw_if_interrupted();
      if (Statement(sqlite, "SELECT 1 FROM trials WHERE key = ?", trial.key).step()) continue;
      if (!own.empty() && own.contains(measurement_of(trial))) continue;
      if (count++ == 0) id = insert_imported_run(sqlite, run);
      insert_imported_trial(sqlite, id, trial);
    }
  }
  sqlite.execute("COMMIT");
  return added;
}

}  // namespace tunewright
