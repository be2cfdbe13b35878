// A sweep that was measured elsewhere.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tuner/expression/value.h"
#include "tuner/judge/conditions.h"
#include "tuner/judge/status.h"

namespace tunewright::inline interchange {

struct RecordedSweep {
  struct Row {
    std::vector<Value> configuration;  // in the order of `parameters`
    Status status = Status::ok;
    std::optional<double> time_ms;  // positive; present if and only if ok
    std::vector<double> samples_ms;
    std::string message;
    bool cold_cache = false;
    bool throttled = false;
    Conditions conditions;
  };

  std::vector<std::string> parameters;  // none: the trials of a baseline
  std::vector<Row> rows;                // in the file's order; a configuration may have several

  // Each is empty where the file does not say.
  std::string kernel;
  std::string device;
  NamedValues workload;
};

struct RecordedFile {
  std::string format;                 // csv, t4 or kernel_tuner
  std::vector<RecordedSweep> sweeps;  // one for each kernel, device and workload
  std::vector<std::string> warnings;  // about what was left out
};

// T4 results, a Kernel Tuner cache or CSV, as the content shows; any of them may be gzipped.
// Throws InputError, naming the file.
RecordedFile read_recorded_file(const std::filesystem::path& file);

// The rows of a CSV file with a column `workload.AXIS` for each of `axes`. Throws InputError.
std::vector<NamedValues> read_workload_table(const std::filesystem::path& file,
                                             const std::vector<std::string>& axes);

// The one sweep of `file`, apart from baselines. Throws InputError if it has more or none.
RecordedSweep only_sweep(std::vector<RecordedSweep> sweeps, const std::filesystem::path& file);

}  // namespace tunewright::inline interchange
