#include "tuner/store/inserts.h"

#include "tuner/support/json.h"

namespace tunewright::inline store {

std::int64_t returned_id(Statement insert) {
  insert.step();
  const std::int64_t id = insert.integer(0);
  insert.step();  // outside a transaction this commits, which may fail
  return id;
}

std::int64_t insert_run(Sqlite& sqlite, const Run& run) {
  const DeviceModel& model = run.device.model;
  return returned_id(
      {sqlite,
       "INSERT INTO runs (tunewright, kernel, definition, backend, device, "
       "architecture, multiprocessors, memory_bytes, attributes, uuid, driver, toolkit, spec) "
       "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
       std::string(TUNEWRIGHT_VERSION), run.definition.name, compact_json(to_json(run.definition)),
       model.backend, model.name, model.architecture, model.multiprocessors, model.memory_bytes,
       compact_json(to_json(run.device.attributes)), run.device_uuid, run.driver, run.toolkit,
       run.spec ? std::optional(compact_json(to_json(*run.spec))) : std::nullopt});
}

void insert_trial(Sqlite& sqlite, std::int64_t run, const Trial& trial) {
  std::optional<std::string> configuration;
  if (trial.configuration) configuration = compact_json(to_json(*trial.configuration));
  Statement(sqlite,
            "REPLACE INTO trials (run, key, context, kernel, workload, configuration, status, "
            "message, time_ms, samples_ms, cold_cache, throttled, run_limit_seconds, code_hash, "
            "clock_ratio, gate_dropped, version, rejected_under) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            run, trial.key, trial.context, trial.kernel, compact_json(to_json(trial.workload)),
            configuration, std::string(name_of(trial.status)), trial.message, trial.time_ms,
            compact_json(json_array(trial.samples_ms)), trial.cold_cache, trial.throttled,
            trial.run_limit_seconds, trial.code_hash, trial.conditions.clock_ratio,
            trial.conditions.gate_dropped, trial.version, trial.rejected_under)
      .step();
}

}  // namespace tunewright::inline store
