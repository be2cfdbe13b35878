#include <fmt/core.h>

#include "tuner/cli/subcommand.h"
#include "tuner/exchange/csv.h"
#include "tuner/production/collect.h"
#include "tuner/production/header.h"
#include "tuner/run/definition.h"
#include "tuner/support/errors.h"
#include "tuner/support/files.h"

namespace tunewright {
namespace {

struct ExportCommand {
  std::vector<fs::path> databases;
  std::vector<fs::path> caches;
  std::vector<fs::path> specs;
  fs::path output;

  void declare(Options& options) {
    options.add("--db", databases, "Results databases");
    options.add("--cache", caches, "Tuning caches, whose winners the databases' replace");
    options.add("--spec", specs, "Specs to include even if they were never tuned");
    options.add("-o,--output", output, "Ends in .twc, .hpp or .csv").required();
  }
  ExitStatus run(Console& console) const;
};

TuningCache gather(const ExportCommand& command, const Listener& listener) {
  std::vector<TuningCache> caches(1);
  for (const fs::path& file : command.specs) {
    caches[0].kernels.push_back({define_kernel(read_spec(file), {})});
  }
  for (const fs::path& file : command.caches) caches.push_back(read_cache(file));
  return collect_winners(caches, command.databases, listener.warn);
}

void check_output(const ExportCommand& command) {
  const fs::path ending = command.output.extension();
  if (ending != ".twc" && ending != ".hpp" && ending != ".csv") {
    throw InputError(command.output.string() + ": the name must end in .twc (a tuning cache), " +
                     ".hpp (a C++ header) or .csv (every trial)");
  }
  if (command.databases.empty() &&
      (ending == ".csv" || command.caches.size() + command.specs.size() == 0)) {
    throw InputError("there is nothing to export: give a results database with --db");
  }
  if (const fs::path folder = fs::absolute(command.output).parent_path();
      !fs::is_directory(folder)) {
    throw InputError("there is no folder " + folder.string());
  }
  for (const fs::path& database : command.databases) {
    if (fs::weakly_canonical(database) == fs::weakly_canonical(command.output)) {
      throw InputError(command.output.string() + " is the database that is being exported");
    }
  }
}

ExitStatus ExportCommand::run(Console& console) const {
  const ExportCommand& command = *this;
  check_output(command);
  Json::Value json;
  json["output"] = command.output.string();
  std::string report = "Wrote every trial to " + command.output.string() + ".\n";
  ExitStatus status = ExitStatus::success;

  if (command.output.extension() == ".csv") {
    replace_file(command.output, trials_as_csv(command.databases));
  } else {
    const TuningCache cache = gather(command, console.listener());
    std::size_t entries = 0;
    for (const CachedKernel& kernel : cache.kernels) entries += kernel.entries.size();
    json["kernels"] = cache.kernels.size();
    json["entries"] = entries;
    // An empty result must not replace a good cache.
    if (entries == 0 && command.specs.empty()) {
      report = "There are no winners to export; `tunewright tune` finishes an interrupted run.\n";
      status = ExitStatus::no;
    } else {
      const bool is_header = command.output.extension() == ".hpp";
      replace_file(command.output, is_header ? generate_header(cache) : encode_cache(cache));
      report = fmt::format("Wrote {}. Kernels: {}. Entries: {}.\n", command.output.string(),
                           cache.kernels.size(), entries);
    }
  }
  console.print(json, report);
  return status;
}

const Subcommand<ExportCommand> kExport("export",
                                        "Write a tuning cache, a C++ header or a table of trials");

}  // namespace
}  // namespace tunewright
