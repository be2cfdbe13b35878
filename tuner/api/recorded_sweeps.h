// What `import`, `replay` and `--warm-start` do with files of results. They throw InputError.
#pragma once

#include "tuner/interchange/import.h"
#include "tuner/search/replay.h"
#include "tuner/support/progress.h"
#include "tuner/tune/warm_start.h"

namespace tunewright::inline api {

struct ImportRequest {
  std::vector<std::filesystem::path> files;
  // In place of what the files say.
  std::optional<std::string> kernel, device;
  std::vector<std::string> workload;  // AXIS=VALUE
};

struct ImportedSweep {
  std::filesystem::path file;
  std::string format, kernel, device;
  NamedValues workload;
  std::size_t trials = 0, added = 0;
};

// Every file is read before anything is stored, so a bad one changes nothing.
std::vector<ImportedSweep> import_results(const ImportRequest& request,
                                          const std::filesystem::path& database,
                                          const Listener& listener);

// Each file is a results database, or holds recorded sweeps.
std::vector<Archive> read_archives(const std::vector<std::filesystem::path>& files,
                                   const Listener& listener);

struct Replayed {
  Timings table;
  std::vector<Point> rows;  // in the order in which they were evaluated
  double cpu_seconds = 0;
};

Replayed replay_file(const std::filesystem::path& file, const ReplayPlan& plan,
                     const std::vector<Archive>& warm_start, const Listener& listener);

}  // namespace tunewright::inline api
