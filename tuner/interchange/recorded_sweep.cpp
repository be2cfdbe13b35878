#include "tuner/interchange/recorded_sweep.h"

#include <fmt/format.h>

#include "tuner/interchange/sweep_builder.h"
#include "tuner/store/sqlite.h"
#include "tuner/support/csv.h"
#include "tuner/support/errors.h"
#include "tuner/support/files.h"
#include "tuner/support/json_file.h"

namespace tunewright::inline interchange {

RecordedFile read_recorded_file(const std::filesystem::path& file) {
  if (is_sqlite_file(file)) {
    throw InputError(file.string() +
                     " is a results database; `tunewright export --db FILE -o trials.csv` makes a "
                     "recorded sweep of it");
  }
  std::string text = read_gzipped_or_plain(file);
  const std::size_t first = text.find_first_not_of(" \t\r\n\xef\xbb\xbf");
  SweepBuilder builder;
  const bool is_json = first != std::string::npos &&
                       (text[first] == '{' || text[first] == '[' || file.extension() == ".json");
  if (!is_json) {
    read_csv_sweeps(CsvFile(file, text, "time_ms"), builder);
    return std::move(builder).finish(file, "csv");
  }
  const JsonFile json(file, std::move(text), {"results", "cache"});
  if (json.list_name() == "results") {
    read_t4_results(json, builder);
    return std::move(builder).finish(file, "t4");
  }
  if (json.list_name() == "cache") {
    read_kernel_tuner_cache(json, builder);
    return std::move(builder).finish(file, "kernel_tuner");
  }
  if (!member(json.root(), "Results").isNull()) {
    throw InputError(file.string() +
                     " is in KTT's own JSON; save it as T4, or convert it with KTT's "
                     "Scripts/ConvertJsonOutput.py");
  }
  throw InputError(file.string() +
                   (member(json.root(), "ConfigurationSpace").isNull()
                        ? " has neither the 'results' of T4 nor the 'cache' of Kernel Tuner"
                        : " is a T1 input and holds no results; `tunewright import FILE -o "
                          "spec.yaml` makes a spec of it"));
}

RecordedSweep only_sweep(std::vector<RecordedSweep> sweeps, const std::filesystem::path& file) {
  std::erase_if(sweeps, [](const RecordedSweep& sweep) { return sweep.parameters.empty(); });
  if (sweeps.size() == 1) return std::move(sweeps[0]);
  throw InputError(
      fmt::format("{} holds {} sweeps, but one is needed: the trials of one kernel with the same "
                  "parameters, on one device and one workload",
                  file.string(), sweeps.size()));
}

}  // namespace tunewright::inline interchange
