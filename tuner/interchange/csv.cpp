#include "tuner/interchange/csv.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "tuner/store/database.h"
#include "tuner/support/csv.h"

namespace tunewright::inline interchange {
namespace {

void add_values(std::vector<std::string>& row, const std::set<std::string>& columns,
                const NamedValues& values) {
  for (const std::string& column : columns) {
    const Value* value = find_value(values, column);
    const std::string text = value == nullptr ? "" : to_text(*value);
    row.push_back(value != nullptr && is_name(*value) ? csv_text_cell(text) : text);
  }
}

std::string number_cell(std::optional<double> number) {
  return number ? fmt::format("{}", *number) : "";
}

}  // namespace

std::string trials_as_csv(const std::vector<std::filesystem::path>& databases) {
  std::vector<Database::TrialOnDevice> trials;
  std::set<std::string> axes, parameters;
  for (const std::filesystem::path& file : databases) {
    for (Database::TrialOnDevice& row : Database(file, Database::Mode::existing).all_trials()) {
      for (const auto& axis : row.trial.workload) axes.insert(axis.first);
      for (const auto& parameter : row.trial.configuration.value_or(NamedValues())) {
        parameters.insert(parameter.first);
      }
      trials.push_back(std::move(row));
    }
  }

  std::vector<std::string> header{"kernel", "device"};
  for (const std::string& axis : axes) header.push_back(csv_text_cell("workload." + axis));
  for (const std::string& parameter : parameters)
    header.push_back(csv_text_cell("parameter." + parameter));
  std::string csv = fmt::format(
      "{},baseline,status,time_ms,samples,cache,throttled,message,clock_ratio,gate_dropped\n",
      fmt::join(header, ","));
  for (const auto& [trial, device] : trials) {
    std::vector<std::string> row{csv_text_cell(trial.kernel), csv_text_cell(device)};
    add_values(row, axes, trial.workload);
    add_values(row, parameters, trial.configuration.value_or(NamedValues()));
    csv += fmt::format("{},{},{},{},{},{},{},{},{},{}\n", fmt::join(row, ","), !trial.configuration,
                       name_of(trial.status), number_cell(trial.time_ms), trial.samples_ms.size(),
                       trial.cold_cache ? "cold" : "warm", trial.throttled,
                       csv_text_cell(trial.message), number_cell(trial.conditions.clock_ratio),
                       trial.conditions.gate_dropped);
  }
  return csv;
}

}  // namespace tunewright::inline interchange
