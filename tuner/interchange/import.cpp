#include "tuner/interchange/import.h"

#include <fmt/format.h>

#include "tuner/spec/scope.h"
#include "tuner/support/errors.h"
#include "tuner/support/hash.h"
#include "tuner/support/json.h"

namespace tunewright::inline interchange {
namespace {

CachedAxis imported_axis(const std::string& name, const Value& value) {
  constexpr std::array kTypes{"bool", "integer", "float", "name"};
  const bool is_number = !is_name(value) && !std::holds_alternative<bool>(value);
  return {name, is_number ? "nearest" : "exact", kTypes[value.index()]};
}

}  // namespace

ImportedRun as_imported_run(const RecordedSweep& sweep, const std::string& source) {
  ImportedRun run{
      {.name = sweep.kernel, .backend = kImportedBackend, .parameters = sweep.parameters},
      sweep.device,
      source};
  for (const auto& [name, value] : sweep.workload) {
    run.definition.axes.push_back(imported_axis(name, value));
  }
  // The keys and contexts of our own trials are bare digests, so a tuning run never finds these.
  const std::string prefix = std::string(kImportedBackend) + ":";
  const std::string context = prefix + Hasher()
                                           .add(sweep.kernel)
                                           .add(sweep.device)
                                           .add(compact_json(to_json(sweep.workload)))
                                           .finish();
  for (const RecordedSweep::Row& row : sweep.rows) {
    NamedValues configuration;
    for (std::size_t i = 0; i < sweep.parameters.size(); ++i) {
      configuration.emplace_back(sweep.parameters[i], row.configuration[i]);
    }
    Hasher key;
    key.add(context).add(compact_json(to_json(configuration))).add(name_of(row.status));
    key.add(fmt::format("{}", row.time_ms.value_or(0)));
    run.trials.push_back(
        {.key = prefix + key.finish(),
         .context = context,
         .kernel = sweep.kernel,
         .workload = sweep.workload,
         .configuration = configuration.empty() ? std::nullopt : std::optional(configuration),
         .status = row.status,
         .message = row.message,
         .time_ms = row.time_ms,
         .samples_ms = row.samples_ms,
         .cold_cache = row.cold_cache,
         .throttled = row.throttled,
         .conditions = row.conditions});
  }
  return run;
}

NamedValues parse_workload(const std::vector<std::string>& choices) {
  NamedValues workload;
  for (const std::string& choice : choices) {
    const std::size_t equals = choice.find('=');
    const std::string axis = choice.substr(0, equals);
    if (equals == std::string::npos || !is_identifier(axis) ||
        find_value(workload, axis) != nullptr) {
      throw InputError("--workload " + choice + ": write AXIS=VALUE, once for each axis");
    }
    workload.emplace_back(axis, read_constant(choice.substr(equals + 1), "--workload " + choice));
  }
  return workload;
}

}  // namespace tunewright::inline interchange
