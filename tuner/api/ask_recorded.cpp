#include "tuner/api/ask_recorded.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "tuner/interchange/recorded_sweep.h"
#include "tuner/support/errors.h"
#include "tuner/tunings/query.h"

namespace tunewright::inline api {
namespace {

constexpr const char* kRecordedKernel = "the table";

KernelDefinition definition_of(const std::vector<RecordedSweep>& sweeps, const std::string& file) {
  if (sweeps.empty() || sweeps[0].workload.empty())
    throw InputError(file + " names no workloads; give it a column such as 'workload.n'");
  const RecordedSweep& first = sweeps[0];
  KernelDefinition kernel{.name = kRecordedKernel, .parameters = first.parameters};
  for (const std::string& parameter : kernel.parameters)
    kernel.defaults.push_back({parameter, "0"});
  for (const auto& [axis, value] : first.workload)
    kernel.axes.push_back({axis, "nearest", "float"});
  for (const RecordedSweep& sweep : sweeps) {
    if (sweep.kernel != first.kernel || sweep.device != first.device ||
        sweep.parameters != first.parameters ||
        !std::ranges::equal(std::views::keys(sweep.workload), std::views::keys(first.workload)))
      throw InputError(file +
                       " must hold one kernel on one device, with the same columns in every row");
    for (std::size_t i = 0; i < kernel.axes.size(); ++i) {
      const Value& value = sweep.workload[i].second;
      if (is_name(value) || std::holds_alternative<bool>(value))
        kernel.axes[i] = {kernel.axes[i].name, "exact", "name"};
    }
  }
  return kernel;
}

// A table says nothing of where a configuration is right, so the spans have no bounds.
Winners winners_of(const std::vector<RecordedSweep>& sweeps, const std::string& file) {
  const DeviceModel device{"recorded", sweeps.empty() ? "" : sweeps[0].device};
  Winners winners{{{{device}}, {{definition_of(sweeps, file)}}}};
  for (const RecordedSweep& sweep : sweeps) {
    std::map<NamedValues, std::optional<double>> latest;
    for (const RecordedSweep::Row& row : sweep.rows) {
      NamedValues named;
      for (std::size_t i = 0; i < sweep.parameters.size(); ++i)
        named.emplace_back(sweep.parameters[i], row.configuration[i]);
      latest[named] = row.time_ms;
    }
    std::vector<Standing>& standings = winners.standings[{kRecordedKernel, device, sweep.workload}];
    for (const auto& [configuration, time_ms] : latest)
      standings.push_back({configuration, time_ms});
    const Standing best = std::ranges::min(standings, {}, [](const Standing& standing) {
      return standing.time_ms.value_or(HUGE_VAL);
    });
    if (best.time_ms)
      winners.cache.kernels[0].entries.push_back(
          {device, sweep.workload, best.configuration, *best.time_ms});
  }
  sort_cache(winners.cache);
  return winners;
}

// A fraction among whole sizes is most likely 1.200 for 1200.
void check_sizes(const CachedKernel& kernel, const std::vector<NamedValues>& workloads,
                 const std::string& file) {
  const auto is_whole = [](const Value& size) {
    return to_double(size) == std::floor(to_double(size));
  };
  for (std::size_t i = 0; i < kernel.definition.axes.size(); ++i) {
    const CachedAxis& axis = kernel.definition.axes[i];
    if (axis.match != "nearest") continue;
    const bool counts = std::ranges::all_of(kernel.entries, [&](const CacheEntry& entry) {
      return is_whole(entry.workload[i].second);
    });
    for (const NamedValues& workload : workloads) {
      const Value& size = *find_value(workload, axis.name);
      if (is_name(size) || (counts && !is_whole(size)))
        throw InputError(fmt::format("{}: in the row {}, '{}' must be a {}number", file,
                                     to_text(workload), axis.name, counts ? "whole " : ""));
    }
  }
}

}  // namespace

RecordedAnswers ask_recorded(const std::filesystem::path& tuned, const std::filesystem::path& asked,
                             const Listener& listener) {
  RecordedFile recorded = read_recorded_file(tuned);
  for (const std::string& warning : recorded.warnings) listener.warn(warning);
  std::erase_if(recorded.sweeps,
                [](const RecordedSweep& sweep) { return sweep.parameters.empty(); });
  Winners winners = winners_of(recorded.sweeps, tuned);

  // A column of numbers, where there is one, comes last: it shows how the file writes them.
  std::vector<std::string> axes;
  for (const CachedAxis& axis : winners.cache.kernels[0].definition.axes)
    axes.insert(axis.match == "nearest" ? axes.end() : axes.begin(), axis.name);
  RecordedAnswers answers{.workloads = read_workload_table(asked, axes)};
  check_sizes(winners.cache.kernels[0], answers.workloads, asked);
  answers.losses = learn_rules(winners);
  const KernelQueries queries(winners.cache, kRecordedKernel, winners.cache.devices[0]);
  for (const NamedValues& workload : answers.workloads) {
    const Answer answer = queries.ask(workload);
    answers.choices.push_back(answer.entry ? answer.entry->parameters : std::nullopt);
  }
  return answers;
}

}  // namespace tunewright::inline api
