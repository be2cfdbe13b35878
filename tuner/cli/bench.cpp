#include "tuner/cli/bench_defaults.h"
#include "tuner/cli/bench_options.h"
#include "tuner/cli/subcommand.h"
#include "tuner/support/errors.h"

namespace tunewright::inline cli {
namespace {

struct BenchCommand {
  static constexpr bool kCompiles = true;
  BenchOptions settings;
  std::vector<std::string> flags;

  void declare(Options& options) {
    add_bench_options(options, settings, flags);
    options.example("tunewright bench kernel.yaml --cache tunings.twc",
                    "Time the default and the winner on each workload");
    options.example(
        "tunewright bench kernel.yaml --benchmark_filter=/tuned/ --benchmark_out=run.json",
        "Google Benchmark's flags all work");
  }

  ExitStatus run(Console& console) {
    const BenchDefaults defaults = settings.specs.empty() ? bench_defaults() : BenchDefaults();
    if (settings.specs.empty()) settings.specs = defaults.specs;
    if (settings.specs.empty())
      throw InputError("name a spec; `tunewright specs` lists the shipped ones");
    if (settings.caches.empty()) settings.caches = bench_defaults().caches;
    if (console.wants_json()) flags.emplace_back("--benchmark_format=json");
    return bench::run_benchmarks(settings, flags, defaults.more_entries, console.context())
               ? ExitStatus::success
               : ExitStatus::no;
  }
};

const Subcommand<BenchCommand> kBench(
    "bench", "Time specs' defaults, winners and rivals with Google Benchmark");

}  // namespace

BenchDefaults& bench_defaults() {
  static BenchDefaults defaults;
  return defaults;
}

}  // namespace tunewright::inline cli
