#include <fmt/core.h>
#include <sched.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <functional>

#include "tuner/backends/cuda/cuda_backend.h"
#include "tuner/cli/commands.h"
#include "tuner/expression/suggest.h"
#include "tuner/support/errors.h"
#include "tuner/support/interrupt.h"
#include "tuner/worker/station.h"

namespace tunewright {
namespace {

// What the chosen subcommand does, once all options are read.
using Action = std::function<ExitStatus()>;

// Not the machine's: a batch system may have given this job only some of its cores.
std::size_t usable_cores() {
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

CLI::Validator within(double least, double most = 1e18) {
  const auto check = [=](const std::string& text) -> std::string {
    double value = 0;
    if (CLI::detail::lexical_cast(text, value) && value >= least && value <= most) return {};
    return fmt::format("expected a number from {} to {}, not '{}'", least, most, text);
  };
  return {check, ""};
}

template <class Command>
std::pair<CLI::App&, Command&> add_command(CLI::App& parent, const std::string& name,
                                           const std::string& summary, Action& action) {
  const auto command = std::make_shared<Command>();
  CLI::App& app = *parent.add_subcommand(name, summary);
  app.add_flag("--json", command->json, "Print the results as JSON");
  app.callback([command, &action] { action = [command] { return run(*command); }; });
  return {app, *command};
}

template <class Command>
void add_sweep_options(CLI::App& app, Command& command) {
  app.add_option("--workload", command.workloads,
                 "Use these values of an axis in place of the spec's; may be repeated")
      ->type_name("AXIS=VALUE,...")
      ->allow_extra_args(false);
  app.add_option("--budget", command.options.budget,
                 "Configurations for each workload, the default included")
      ->check(within(1));
  app.add_option("--seed", command.options.seed, "Of the random search [0]")
      ->check(within(0, 2e19));
  command.options.jobs = usable_cores();
  app.add_option("-j,--jobs", command.options.jobs, "Compilers at a time [all cores]")
      ->check(within(1, 4096));
}

void add_tune(CLI::App& parent, Action& action) {
  auto [app, command] = add_command<TuneCommand>(
      parent, "tune", "Find a verified winner for each workload; run again, it resumes", action);
  app.add_option("specs", command.specs, "YAML specs")->required();
  app.add_option("--db", command.options.database, "The results database")->required();
  const auto choose_strategy = [&options = command.options](const std::string& name) {
    const auto* found = std::ranges::find(kStrategyNames, name);
    if (found == kStrategyNames.end()) {
      throw InputError(
          unknown_name("strategy", name, {kStrategyNames.begin(), kStrategyNames.end()}));
    }
    options.strategy = static_cast<StrategyKind>(found - kStrategyNames.begin());
  };
  app.add_option_function<std::string>("--strategy", choose_strategy, "auto, exhaustive or random");
  add_sweep_options(app, command);
  app.add_option("--time-limit", command.options.time_limit_seconds,
                 "Seconds for the whole command; each default is measured all the same")
      ->check(within(0.001));
  app.add_option("--device", command.options.device, "A CUDA device's index or UUID [0]");
}

void add_space(CLI::App& parent, Action& action) {
  auto [app, command] = add_command<SpaceCommand>(
      parent, "space", "Check a spec and count its configurations", action);
  app.add_option("spec", command.spec, "A YAML spec")->required();
}

void add_compile(CLI::App& parent, Action& action) {
  auto [app, command] = add_command<CompileCommand>(
      parent, "compile", "Compile with no device; show registers, spills and shared memory",
      action);
  app.add_option("spec", command.spec, "A YAML spec")->required();
  app.add_option("--arch", command.options.architecture, "Such as sm_90 [the first device's]");
  add_sweep_options(app, command);
}

void add_export(CLI::App& parent, Action& action) {
  auto [app, command] = add_command<ExportCommand>(
      parent, "export", "Write a tuning cache, a C++ header or a table of trials", action);
  app.add_option("--db", command.databases, "Results databases");
  app.add_option("--cache", command.caches, "Tuning caches, whose winners the databases' replace");
  app.add_option("--spec", command.specs, "Specs to include even if they were never tuned");
  app.add_option("-o,--output", command.output, "Ends in .twc, .hpp or .csv")->required();
}

void add_cache(CLI::App& parent, Action& action) {
  CLI::App& cache = *parent.add_subcommand("cache", "Read tuning caches")->require_subcommand(1);
  auto [app, command] =
      add_command<CacheShowCommand>(cache, "show", "List a cache's entries", action);
  app.add_option("file", command.cache, "A .twc file")->required();
}

void reject_unknown_command(const CLI::App& app, const std::string& word) {
  std::vector<std::string> known;
  for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  if (!word.starts_with('-') && std::ranges::count(known, word) == 0) {
    throw InputError(unknown_name("command", word, known));
  }
}

int run_program(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 1 && words[0] == kNvrtcCommand) return run_nvrtc_job();
  if (words.size() == 3 && words[0] == kWorkerCommand) {
    run_worker(words[1] == name_of(BackendKind::cuda) ? BackendKind::cuda : BackendKind::host,
               words[2]);
  }

  CLI::App app("Tunes CUDA and host kernels, and ships the winners.", "tunewright");
  app.set_version_flag("--version", "tunewright " TUNEWRIGHT_VERSION);
  app.require_subcommand(1);
  Action action;
  add_tune(app, action);
  add_space(app, action);
  add_compile(app, action);
  add_command<DevicesCommand>(app, "devices", "List the devices; with --json, their attributes",
                              action);
  add_export(app, action);
  add_cache(app, action);
  if (!words.empty()) reject_unknown_command(app, words[0]);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : static_cast<int>(ExitStatus::bad_input);
  }
  return static_cast<int>(action());
}

int fail(ExitStatus status, const char* message) {
  std::fprintf(stderr, "error: %s\n", message);
  return static_cast<int>(status);
}

}  // namespace
}  // namespace tunewright

int main(int argc, char** argv) {
  using namespace tunewright;
  try {
    return run_program(argc, argv);
  } catch (const InputError& error) {
    return fail(ExitStatus::bad_input, error.what());
  } catch (const ExpressionError& error) {
    return fail(ExitStatus::bad_input, error.what());
  } catch (const Interrupted& interrupted) {
    std::fputs("Interrupted. All finished work is saved, and the same command resumes.\n", stderr);
    return 128 + interrupted.signal;
  } catch (const std::exception& error) {
    return fail(ExitStatus::environment, error.what());
  }
}
