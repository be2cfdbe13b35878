#include "tuner/store/database.h"

#include <fmt/format.h>

#include "tuner/store/imports.h"
#include "tuner/store/inserts.h"
#include "tuner/store/schema.h"
#include "tuner/support/json.h"

namespace tunewright::inline store {
namespace {

std::string trial_columns(std::size_t version) {
  return std::string(
             "key, context, kernel, workload, configuration, status, message, time_ms, samples_ms, "
             "cold_cache, throttled, run_limit_seconds, code_hash, ") +
         (version >= kEvidenceVersion ? "clock_ratio, gate_dropped, version, rejected_under"
                                      : "NULL, 0, '', ''");
}
constexpr int kTrialColumns = 17;

constexpr const char* kModelColumns =
    "backend, device, architecture, multiprocessors, memory_bytes";

DeviceModel model_at(const Statement& row, int first) {
  return {row.text(first), row.text(first + 1), row.text(first + 2), row.integer(first + 3),
          row.integer(first + 4)};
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
          .conditions = {optional_real_at(row, 13), row.integer(14) != 0},
          .version = row.text(15),
          .rejected_under = row.text(16)};
}

std::string select_decisions(std::string_view condition) {
  return fmt::format(
      "SELECT decided, started, definition, attributes, result, {} FROM decisions "
      "JOIN runs ON runs.id = run WHERE {} ORDER BY decisions.id",
      kModelColumns, condition);
}

std::vector<Database::DatedDecision> decisions_in(Statement row) {
  std::vector<Database::DatedDecision> decisions;
  while (row.step()) {
    const KernelDefinition definition = definition_from_json(parse_json(row.text(2)));
    const DeviceModel model = model_at(row, 5);
    decisions.push_back({row.text(0),
                         definition,
                         {model, named_values_at(row, 3)},
                         decision_from_json(parse_json(row.text(4)), definition, model),
                         row.text(1)});
  }
  return decisions;
}

}  // namespace

Database::Database(const std::filesystem::path& file, Mode mode)
    : sqlite_(file, mode == Mode::create),
      version_(prepare_schema(sqlite_, file, mode == Mode::create)),
      trial_columns_(trial_columns(version_)) {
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

std::vector<Database::Context> Database::contexts(const std::optional<std::string>& kernel) {
  Statement row(sqlite_,
                "SELECT context, kernel, (SELECT device FROM runs WHERE runs.id = run), workload, "
                "count(*), max(id) AS latest FROM trials WHERE configuration NOT NULL "
                "AND (?1 OR kernel = ?2) GROUP BY +context ORDER BY latest DESC",
                std::int64_t{kernel ? 0 : 1}, kernel.value_or(""));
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
  while (row.step()) trials.push_back({trial_in(row), row.text(kTrialColumns)});
  return trials;
}

std::optional<Trial> Database::find_fault(const std::string& version, const std::string& rules) {
  Statement row(sqlite_,
                "SELECT " + trial_columns_ +
                    " FROM trials WHERE version = ? AND status IN ('wrong_result', 'crashed') "
                    "AND rejected_under IN ('', ?) ORDER BY id LIMIT 1",
                version, rules);
  return row.step() ? std::optional(trial_in(row)) : std::nullopt;
}

std::vector<Database::FailedTrial> Database::failed_trials() {
  Statement row(
      sqlite_,
      fmt::format("SELECT {}, started, {} FROM trials JOIN "
                  "(SELECT id AS run, started, {} FROM runs WHERE backend != ?) USING (run) "
                  "WHERE status != 'ok' ORDER BY id",
                  trial_columns_, kModelColumns, kModelColumns),
      std::string(kImportedBackend));
  std::vector<FailedTrial> failed;
  while (row.step())
    failed.push_back({row.text(kTrialColumns), model_at(row, kTrialColumns + 1), trial_in(row)});
  return failed;
}

std::vector<Database::DatedRun> Database::runs_with_specs() {
  if (version_ < kEvidenceVersion) return {};
  Statement row(sqlite_, fmt::format("SELECT started, definition, toolkit, spec, {} FROM runs "
                                     "WHERE spec NOT NULL ORDER BY id",
                                     kModelColumns));
  std::vector<DatedRun> runs;
  while (row.step()) {
    runs.push_back({row.text(0),
                    {.definition = definition_from_json(parse_json(row.text(1))),
                     .device = {model_at(row, 4)},
                     .toolkit = row.text(2),
                     .spec = spec_record_from_json(parse_json(row.text(3)))}});
  }
  return runs;
}

void Database::put_decision(std::int64_t run, const Decision& decision) {
  Statement(sqlite_, "REPLACE INTO decisions (run, key, result) VALUES (?, ?, ?)", run,
            decision.key, compact_json(to_json(decision)))
      .step();
  log_->after_commit();
}

std::optional<Decision> Database::find_decision(const std::string& key, const Run& run) {
  Statement row(sqlite_, "SELECT result FROM decisions WHERE key = ?", key);
  if (!row.step()) return std::nullopt;
  Decision decision = decision_from_json(parse_json(row.text(0)), run.definition, run.device.model);
  decision.key = key;
  return decision;
}

std::vector<Database::DatedDecision> Database::all_decisions() {
  return decisions_in({sqlite_, select_decisions("TRUE")});
}

std::vector<Database::DatedDecision> Database::decisions_on(const std::string& kernel) {
  return decisions_in({sqlite_, select_decisions("kernel = ?"), kernel});
}

}  // namespace tunewright::inline store
