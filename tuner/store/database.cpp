#include "tuner/store/database.h"

#include "tuner/store/inserts.h"
#include "tuner/store/schema.h"
#include "tuner/support/json.h"

namespace tunewright {
namespace {

std::string trial_columns(std::size_t version) {
  return std::string(
             "key, context, kernel, workload, configuration, status, message, time_ms, samples_ms, "
             "cold_cache, throttled, run_limit_seconds, code_hash, ") +
         (version >= kConditionsVersion ? "clock_ratio, gate_dropped" : "NULL, 0");
}

std::optional<double> optional_real_at(const Statement& row, int column) {
  return row.is_null(column) ? std::nullopt : std::optional(row.real(column));
}

NamedValues named_values_at(const Statement& row, int column) {
  return named_values_from_json(parse_json(row.text(column)));
}

Trial trial_in(const Statement& row) {
  return {.key = row.text(0),
          .context = row.text(1),
          .kernel = row.text(2),
          .workload = named_values_at(row, 3),
          .configuration = row.is_null(4) ? std::nullopt : std::optional(named_values_at(row, 4)),
          .status = status_named(row.text(5)),
          .message = row.text(6),
          .time_ms = optional_real_at(row, 7),
          .samples_ms = vector_from_json<double>(parse_json(row.text(8))),
          .cold_cache = row.integer(9) != 0,
          .throttled = row.integer(10) != 0,
          .run_limit_seconds = row.real(11),
          .code_hash = row.text(12),
          .conditions = {optional_real_at(row, 13), row.integer(14) != 0}};
}

}  // namespace

Database::Database(const std::filesystem::path& file, Mode mode)
    : sqlite_(file, mode == Mode::create),
      trial_columns_(trial_columns(prepare_schema(sqlite_, file, mode == Mode::create))) {
  log_.emplace(sqlite_, file);
}

std::int64_t Database::add_run(const Run& run) {
  log_->open();
  return insert_run(sqlite_, run);
}

void Database::put_trial(std::int64_t run, const Trial& trial) {
  insert_trial(sqlite_, run, trial);
  log_->after_commit();
}

std::optional<Trial> Database::find_trial(const std::string& key) {
  Statement row(sqlite_, "SELECT " + trial_columns_ + " FROM trials WHERE key = ?", key);
  return row.step() ? std::optional(trial_in(row)) : std::nullopt;
}

std::vector<Database::Context> Database::contexts() {
  Statement row(sqlite_,
                "SELECT context, kernel, (SELECT device FROM runs WHERE runs.id = run), workload, "
                "count(*), max(id) AS latest FROM trials WHERE configuration NOT NULL "
                "GROUP BY context ORDER BY latest DESC");
  std::vector<Context> contexts;
  while (row.step()) {
    contexts.push_back({row.text(0), row.text(1), row.text(2), named_values_at(row, 3),
                        static_cast<std::size_t>(row.integer(4))});
  }
  return contexts;
}

std::vector<Database::Outcome> Database::outcomes(const std::string& context) {
  Statement row(sqlite_,
                "SELECT run, key, configuration, time_ms FROM trials "
                "WHERE context = ? AND configuration NOT NULL ORDER BY id",
                context);
  std::vector<Outcome> outcomes;
  while (row.step()) {
    outcomes.push_back(
        {row.integer(0), row.text(1), named_values_at(row, 2), optional_real_at(row, 3)});
  }
  return outcomes;
}

std::vector<Database::TrialOnDevice> Database::all_trials() {
  Statement row(sqlite_,
                "SELECT " + trial_columns_ +
                    ", (SELECT device FROM runs WHERE runs.id = run) FROM trials ORDER BY id");
  std::vector<TrialOnDevice> trials;
  while (row.step()) trials.push_back({trial_in(row), row.text(15)});
  return trials;
}

void Database::put_decision(std::int64_t run, const Decision& decision) {
  Statement(sqlite_, "REPLACE INTO decisions (run, key, result) VALUES (?, ?, ?)", run,
            decision.key, compact_json(to_json(decision)))
      .step();
  log_->after_commit();
}

std::optional<Decision> Database::find_decision(const std::string& key,
                                                const KernelDefinition& definition) {
  Statement row(sqlite_, "SELECT result FROM decisions WHERE key = ?", key);
  if (!row.step()) return std::nullopt;
  Decision decision = decision_from_json(parse_json(row.text(0)), definition);
  decision.key = key;
  return decision;
}

std::vector<Database::DatedDecision> Database::all_decisions() {
  Statement row(sqlite_,
                "SELECT decided, definition, backend, device, architecture, multiprocessors, "
                "memory_bytes, attributes, result FROM decisions JOIN runs ON runs.id = run "
                "ORDER BY decisions.id");
  std::vector<DatedDecision> decisions;
  while (row.step()) {
    const KernelDefinition definition = definition_from_json(parse_json(row.text(1)));
    const DeviceModel model{row.text(2), row.text(3), row.text(4), row.integer(5), row.integer(6)};
    decisions.push_back({row.text(0),
                         definition,
                         {model, named_values_at(row, 7)},
                         decision_from_json(parse_json(row.text(8)), definition)});
  }
  return decisions;
}

}  // namespace tunewright
