#include "tuner/cli/warm_start_files.h"

#include <fmt/core.h>

#include "tuner/support/files.h"

namespace tunewright::inline cli {
namespace {

std::vector<PastSweep> sweeps_in_database(const fs::path& file) {
  const auto database = std::make_shared<Database>(file, Database::Mode::existing);
  std::vector<PastSweep> sweeps = past_sweeps(*database);
  for (PastSweep& sweep : sweeps) sweep.load = [database, load = sweep.load] { return load(); };
  return sweeps;
}

std::vector<PastSweep> sweeps_in_tables(const fs::path& file, const Listener& listener) {
  RecordedFile recorded = read_recorded_file(file);
  for (const std::string& warning : recorded.warnings) listener.warn(warning);
  std::vector<PastSweep> sweeps;
  for (RecordedSweep& table : recorded.sweeps) {
    if (table.parameters.empty()) continue;
    PastSweep& sweep = sweeps.emplace_back(
        PastSweep{{table.kernel, table.device, table.workload}, table.rows.size()});
    sweep.load = [timings = timings_of(std::move(table))] { return timings; };
  }
  return sweeps;
}

}  // namespace

void add_warm_start_option(Options& options, std::vector<fs::path>& files) {
  options
      .add("--warm-start", files,
           "Results from another device, size or version to guide `auto`: a results database or a "
           "recorded sweep; may be repeated")
      .shown_as("FILE")
      .one_at_a_time();
}

void warn_if_unguided(const std::vector<fs::path>& files, StrategyKind strategy,
                      const Listener& listener) {
  if (!files.empty() && strategy != StrategyKind::automatic)
    listener.warn(fmt::format("--warm-start guides only the strategy `auto`, not `{}`",
                              kStrategyNames.at(static_cast<std::size_t>(strategy))));
}

std::vector<Archive> read_archives(const std::vector<fs::path>& files, const Listener& listener) {
  std::vector<Archive> archives;
  archives.reserve(files.size());
  for (const fs::path& file : files) {
    archives.push_back(
        {file, is_sqlite_file(file) ? sweeps_in_database(file) : sweeps_in_tables(file, listener)});
  }
  return archives;
}

Timings timings_of(RecordedSweep sweep) {
  Timings timings{std::move(sweep.parameters)};
  for (RecordedSweep::Row& row : sweep.rows) {
    timings.rows.push_back({std::move(row.configuration), row.time_ms});
  }
  return timings;
}

}  // namespace tunewright::inline cli
