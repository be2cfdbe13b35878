#include "tuner/store/imports.h"

#include <set>
#include <tuple>

#include "tuner/store/inserts.h"
#include "tuner/store/schema.h"
#include "tuner/support/interrupt.h"
#include "tuner/support/json.h"

namespace tunewright::inline store {
namespace {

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
    const Run row{.definition = run.definition,
                  .device = {{kImportedBackend, run.device}},
                  .toolkit = run.source};
    std::int64_t id = 0;
    const std::set<Measurement> own = own_measurements(sqlite, run);
    for (const Trial& trial : run.trials) {
      throw_if_interrupted();
      if (Statement(sqlite, "SELECT 1 FROM trials WHERE key = ?", trial.key).step()) continue;
      if (!own.empty() && own.contains(measurement_of(trial))) continue;
      if (count++ == 0) id = insert_run(sqlite, row);
      insert_trial(sqlite, id, trial);
    }
  }
  sqlite.execute("COMMIT");
  return added;
}

}  // namespace tunewright::inline store
