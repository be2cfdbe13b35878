#include "tuner/track/add_runs.h"

#include <fmt/format.h>

#include <algorithm>

#include "tuner/store/history.h"
#include "tuner/support/errors.h"
#include "tuner/support/files.h"
#include "tuner/support/hash.h"
#include "tuner/track/readers/read_run.h"

namespace tunewright::track {
namespace {

struct RunAdder : AddRequest {
  std::string full_name(const std::string& device, const BenchmarkRun& run) const {
    if (device.empty()) return machine.empty() ? run.machine : machine;
    return machine.empty() ? device : machine + ": " + device;
  }

  // A cache keeps its name when it is tuned again, so it is known by its content.
  std::string cache_digest() const {
    Hasher hasher;
    for (const fs::path& cache : caches) hasher.add(read_file(cache));
    return hasher.finish().substr(0, 10);
  }

  BenchmarkRun read(const fs::path& file) const {
    BenchmarkRun run = read_benchmark_run(file);
    run.commit = commit.value_or(run.commit);
    std::map<std::string, DeviceSetup> devices;
    for (const auto& [device, setup] : run.devices) {
      devices[full_name(device, run)] = {toolkit.value_or(setup.toolkit),
                                         driver.value_or(setup.driver),
                                         caches.empty() ? setup.cache : cache_digest()};
    }
    run.devices = devices;
    for (BenchmarkResult& result : run.results) result.device = full_name(result.device, run);
    return run;
  }

  // Of what was measured, where and when, however the file is laid out. `stated_date` is the
  // file's own, so that a job which is retried with another --date adds nothing.
  static std::string key_of(const BenchmarkRun& run, const std::string& stated_date) {
    std::vector<std::string> parts;
    for (const BenchmarkResult& result : run.results) {
      // Every version of NVBench gives a mean, so that identifies its runs.
      const std::string& metric = result.metrics.contains(kMeanTime) ? kMeanTime : kRealTime;
      const double time = result.metrics.empty() ? 0 : result.metrics.at(metric);
      parts.push_back(fmt::format("{}\n{}\n{}", result.device, result.name, time));
    }
    std::ranges::sort(parts);
    return Hasher().add(stated_date).add_all(parts).finish();
  }

  std::string place_of(HistoryWriter& writer, const fs::path& file, const BenchmarkRun& run) const {
    const std::string text = date.value_or(run.date);
    const std::optional<std::string> utc = writer.utc_date(text);
    if (!utc) {
      throw InputError(
          fmt::format("{}: cannot tell when '{}' is; give --date as in 2026-03-01T02:00:00Z",
                      file.string(), text));
    }
    if (writer.is_in_the_future(*utc)) {
      throw InputError(
          fmt::format("{}: '{}' is in the future, and would hide every run before it; set the "
                      "clock, or give --date",
                      file.string(), text));
    }
    return *utc;
  }

  AddedRun add(HistoryWriter& writer, const fs::path& file, BenchmarkRun run,
               const Listener& listener) const {
    std::string key =
        key_of(run, run.date.empty() ? "" : writer.utc_date(run.date).value_or(run.date));
    run.date = place_of(writer, file, run);
    std::optional<HistoryWriter::KnownRun> known = writer.find_run(key);
    const auto has_other_commit = [&] {
      return known && !run.commit.empty() && known->commit != run.commit;
    };
    // Exact measurements may well recur, on another date and at another commit.
    if (date && has_other_commit() && !known->commit.empty()) {
      key = Hasher().add(key).add(run.commit).finish();
      known = writer.find_run(key);
    }
    if (!known) writer.add_run(key, run);
    if (has_other_commit()) {
      listener.warn(fmt::format("{} was added with the commit '{}', which it keeps", file.string(),
                                known->commit));
    }
    AddedRun added{!known, known ? known->date : run.date, known ? known->commit : run.commit,
                   run.results.size()};
    for (const auto& device : run.devices) added.devices.push_back(device.first);
    return added;
  }
};

}  // namespace

std::vector<AddedRun> add_runs(const AddRequest& request, const Listener& listener) {
  if (request.files.size() > 1 && request.date)
    throw InputError("--date is for one run; add each with its own");
  const RunAdder adder{request};
  std::optional<HistoryWriter> writer;
  std::vector<AddedRun> added;
  for (const fs::path& file : request.files) {
    BenchmarkRun run = adder.read(file);
    if (!writer) writer.emplace(request.database);  // a bad file leaves no database behind
    added.push_back(adder.add(*writer, file, std::move(run), listener));
  }
  if (writer) writer->commit();
  return added;
}

}  // namespace tunewright::track
