#include <fmt/format.h>
#include <ctime>

#include "tuner/api/recorded_sweeps.h"
#include "tuner/search/table_domain.h"
#include "tuner/support/errors.h"
#include "tuner/support/files.h"

namespace tunewright::inline api {
namespace {

RecordedFile read_and_warn(const fs::path& file, const Listener& listener) {
  RecordedFile recorded = read_recorded_file(file);
  for (const std::string& warning : recorded.warnings) listener.warn(warning);
  return recorded;
}

Timings timings_in(RecordedSweep sweep) {
  Timings timings{std::move(sweep.parameters)};
  for (RecordedSweep::Row& row : sweep.rows)
    timings.rows.push_back({std::move(row.configuration), row.time_ms});
  return timings;
}

// An option must not merge what the file keeps apart.
void name_sweeps(std::vector<RecordedSweep>& sweeps, const ImportRequest& request,
                 const std::string& file) {
  const auto& [files, kernel, device, workload] = request;
  for (const RecordedSweep& sweep : sweeps) {
    const char* mixed = kernel && sweep.kernel != sweeps[0].kernel                  ? "kernel"
                        : device && sweep.device != sweeps[0].device                ? "device"
                        : !workload.empty() && sweep.workload != sweeps[0].workload ? "workload"
                                                                                    : nullptr;
    if (mixed != nullptr)
      throw InputError(fmt::format("{0} holds several {1}s, so --{1} cannot apply", file, mixed));
  }
  for (RecordedSweep& sweep : sweeps) {
    sweep.kernel = kernel.value_or(sweep.kernel);
    sweep.device = device.value_or(sweep.device);
    if (!workload.empty()) sweep.workload = parse_workload(workload);
    if (!sweep.kernel.empty() && !sweep.device.empty()) continue;
    throw InputError(fmt::format("{} does not say what was measured; add{}{}", file,
                                 sweep.kernel.empty() ? " --kernel NAME" : "",
                                 sweep.device.empty() ? " --device NAME" : ""));
  }
}

std::vector<PastSweep> sweeps_in(const fs::path& file, const Listener& listener) {
  std::vector<PastSweep> sweeps;
  if (is_sqlite_file(file)) {
    const auto database = std::make_shared<Database>(file, Database::Mode::existing);
    sweeps = past_sweeps(*database);
    for (PastSweep& sweep : sweeps) sweep.load = [database, load = sweep.load] { return load(); };
    return sweeps;
  }
  for (RecordedSweep& table : read_and_warn(file, listener).sweeps) {
    if (table.parameters.empty()) continue;
    PastSweep& sweep = sweeps.emplace_back(
        PastSweep{{table.kernel, table.device, table.workload}, table.rows.size()});
    sweep.load = [timings = timings_in(std::move(table))] { return timings; };
  }
  return sweeps;
}

}  // namespace

std::vector<ImportedSweep> import_results(const ImportRequest& request, const fs::path& database,
                                          const Listener& listener) {
  std::vector<ImportedRun> runs;
  std::vector<ImportedSweep> imported;
  for (const fs::path& file : request.files) {
    RecordedFile recorded = read_and_warn(file, listener);
    name_sweeps(recorded.sweeps, request, file);
    for (const RecordedSweep& sweep : recorded.sweeps) {
      runs.push_back(as_imported_run(sweep, file.filename()));
      imported.push_back(
          {file, recorded.format, sweep.kernel, sweep.device, sweep.workload, sweep.rows.size()});
    }
  }
  const std::vector<std::size_t> added = store_imported(database, runs);
  for (std::size_t i = 0; i < added.size(); ++i) imported[i].added = added[i];
  return imported;
}

std::vector<Archive> read_archives(const std::vector<fs::path>& files, const Listener& listener) {
  std::vector<Archive> archives;
  archives.reserve(files.size());
  for (const fs::path& file : files) archives.push_back({file, sweeps_in(file, listener)});
  return archives;
}

Replayed replay_file(const fs::path& file, const ReplayPlan& plan,
                     const std::vector<Archive>& warm_start, const Listener& listener) {
  RecordedSweep sweep = only_sweep(read_and_warn(file, listener).sweeps, file);
  const Circumstances wanted{sweep.kernel, sweep.device, sweep.workload};
  Replayed replayed{timings_in(std::move(sweep))};
  const TableDomain domain(replayed.table);
  std::vector<Timings> sources;
  for (const Archive& archive : warm_start) {
    std::vector<Timings> closest = closest_sources(archive.sweeps, wanted, domain.parameters());
    if (closest.empty()) reject_archive(archive, domain.parameters());
    std::ranges::move(closest, std::back_inserter(sources));
  }
  const std::clock_t started = std::clock();
  replayed.rows = replay(replayed.table, plan, sources);
  replayed.cpu_seconds = static_cast<double>(std::clock() - started) / CLOCKS_PER_SEC;
  return replayed;
}

}  // namespace tunewright::inline api
