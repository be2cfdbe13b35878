#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "tuner/api/real_workloads.h"
#include "tuner/api/recorded_sweeps.h"
#include "tuner/api/tune_json.h"
#include "tuner/cli/subcommand.h"
#include "tuner/cli/sweep_options.h"
#include "tuner/cli/tune_summary.h"
#include "tuner/cluster/job.h"
#include "tuner/spec/select.h"
#include "tuner/support/errors.h"
#include "tuner/support/files.h"
#include "tuner/support/interrupt.h"

namespace tunewright::inline cli {
namespace {

std::vector<std::string> split_selectors(const std::string& list,
                                         const std::vector<fs::path>& specs) {
  const std::string usage =
      "--devices takes 'all', or indices or UUIDs with commas between them, as in 0,1";
  // The parser takes the 1 of `--devices 0 1` for a spec.
  for (const fs::path& spec : specs) {
    const auto first = static_cast<unsigned char>(*spec.c_str());
    if ((std::isdigit(first) != 0 || std::isupper(first) != 0) && !spec.has_extension() &&
        !fs::exists(spec))
      throw InputError(fmt::format("there is no spec '{}'; {}", spec.string(), usage));
  }
  std::vector<std::string> selectors;
  std::istringstream words(list + ",");
  for (std::string word; std::getline(words, word, ',');) {
    if (word.empty() || word.find(' ') != std::string::npos || (word == "all" && list != word))
      throw InputError(usage);
    selectors.push_back(word);
  }
  return selectors;
}

struct TuneCommand {
  static constexpr bool kCompiles = true;
  std::vector<fs::path> files;
  std::vector<std::string> workloads;
  std::vector<fs::path> warm_start, logs;
  std::optional<fs::path> captured;
  std::size_t most_logged = 20;
  std::optional<std::string> devices;
  bool no_mpi = false;  // it has had its effect before the options are read
  bool dry = false;
  TuneOptions settings;

  void declare(Options& options) {
    options.add("specs", files, "YAML specs, or the names of shipped ones")
        .required()
        .names_specs();
    options.add("--db", settings.database, "The results database; required but for a dry run");
    options.add_flag("--dry-run", dry,
                     "Check the specs, try a few configurations, and estimate the time");
    add_strategy_option(options, settings.strategy);
    add_sweep_options(options, workloads, settings);
    options
        .add("--time-limit", settings.time_limit_seconds,
             "Seconds for the whole command; each default is measured all the same")
        .within(0.001);
    options
        .add("--captured", captured, "Tune the calls that a launcher saved here, on their inputs")
        .shown_as("DIR");
    options
        .add("--workloads-from", logs,
             "Tune the workloads of this log of look-ups, the most used first; may be repeated")
        .one_at_a_time();
    options.add("--top", most_logged, "How many of the log's workloads to tune [20]").within(1);
    add_warm_start_option(options, warm_start);
    options
        .add("--devices,--device", devices, "The CUDA or OpenCL devices to use [one for each rank]")
        .shown_as("all|INDEX|UUID,...");
    options.add_flag(kNoMpiOption, no_mpi,
                     "Under mpirun or srun, search alone, and not with the other ranks");
    options.example("tunewright tune kernel.yaml --dry-run",
                    "Find mistakes, and see how long it would take");
    options.example("tunewright tune kernel.yaml --db results.db --budget 200",
                    "Try 200 configurations for each workload");
    options.example(
        "tunewright tune radix_sort_keys --db results.db --workload T=u32 --devices all",
        "Tune a shipped spec for one type, on all GPUs of this machine");
  }

  ExitStatus run(Console& console) const {
    if (settings.database.empty() && !dry) throw InputError("--db is required");
    TuneOptions options = settings;
    if (devices) options.devices = split_selectors(*devices, files);
    std::vector<Spec> specs = console.context().read_specs(files);
    if (captured && !logs.empty())
      throw InputError("give --captured or --workloads-from, not both");
    if (captured) use_captures(specs, *captured, console.listener());
    if (!logs.empty()) use_logged_workloads(specs, logs, most_logged, console.listener());
    choose_workloads(specs, workloads);
    for (const Spec& spec : specs)
      warn_if_unguided(warm_start, settings.strategy.value_or(spec.strategy), console.listener());
    options.archives = read_archives(warm_start, console.listener());

    const auto has_no_choice = [](const Spec& spec) { return backend_of(spec).has_one_device; };
    if (devices && devices != "all" && std::ranges::all_of(specs, has_no_choice))
      console.listener().warn(
          "--devices chooses among CUDA or OpenCL devices, and no spec uses one");

    console.catch_interrupts();
    const Peers peers = job_peers(console.led_job);
    if (dry) {
      const DryRun result = dry_run(specs, peers, options, console.context());
      console.print(summary_json(result), summary_text(result));
      const auto works = [](const Forecast& forecast) { return forecast.default_ms.has_value(); };
      return std::ranges::all_of(result.forecasts, works) ? ExitStatus::success : ExitStatus::no;
    }
    const TuneSummary summary = tune_specs(specs, peers, options, console.context());
    console.print(api::summary_json(summary), summary_text(summary));
    const auto has_winner = [](const TuneResult& result) {
      return result.decision.winner.has_value();
    };
    return std::ranges::all_of(summary.results, has_winner) ? ExitStatus::success : ExitStatus::no;
  }
};

const Subcommand<TuneCommand> kTune(
    "tune", "Find a verified winner for each workload; run again, it resumes");

}  // namespace
}  // namespace tunewright::inline cli
