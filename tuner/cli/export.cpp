#include <fmt/core.h>

#include "tuner/cli/commands.h"
#include "tuner/cli/console.h"
#include "tuner/exchange/collect.h"
#include "tuner/exchange/csv.h"
#include "tuner/exchange/header.h"
#include "tuner/run/definition.h"
#include "tuner/support/errors.h"

namespace tunewright {
namespace {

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

}  // namespace

ExitStatus run(const ExportCommand& command) {
  check_output(command);
  Console console(command.json);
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

}  // namespace tunewright
