#include <fmt/format.h>

#include <cmath>
#include <fstream>

#include "tuner/api/shipped_specs.h"
#include "tuner/cli/bench_options.h"
#include "tuner/cli/track_options.h"
#include "tuner/support/process.h"

namespace tunewright::inline cli {
namespace {

void add_each(Command& command, const std::string& option, const auto& values) {
  for (const auto& value : values) command.push_back(option + "=" + std::string(value));
}

// Each step is a command of its own, in a process of its own. Throws unless its status is 0, or 1
// for the answer no.
Completion run_step(const std::string& purpose, const Command& command) {
  Completion done = run_command(command, {}, HUGE_VAL);
  if (done.exit->signal == 0 && done.exit->code <= 1) return done;
  constexpr std::size_t kShownBytes = 2000;
  const std::string cause =
      fmt::format("could not {}:\n{}", purpose,
                  done.log.substr(done.log.size() - std::min(done.log.size(), kShownBytes)));
  if (done.exit->signal == 0 && done.exit->code == 2) throw InputError(cause);
  throw EnvironmentError(cause + "It ended with " + done.exit->describe());
}

std::string indented(std::string_view text) {
  std::string block = "    ";
  for (const char c : text) block += c == '\n' ? "\n    " : std::string(1, c);
  return block + "\n";
}

// With "-dirty" if tracked files have changed. Empty outside a repository.
std::string checked_out_commit() {
  if (!find_program("git")) return "";
  const Completion head = run_command({"git", "rev-parse", "HEAD"}, {}, HUGE_VAL);
  if (!head.exit->succeeded()) return "";
  const bool clean =
      run_command({"git", "diff", "--quiet", "HEAD"}, {}, HUGE_VAL).exit->succeeded();
  return head.log.substr(0, head.log.find('\n')) + (clean ? "" : "-dirty");
}

struct NightlyCommand {
  BenchOptions bench;
  std::vector<std::string> flags;
  HistoryOptions history;
  fs::path folder = "nightly";
  std::size_t repetitions = 5;
  std::string filter = ".";
  std::optional<fs::path> program;
  std::optional<std::string> commit, date, machine;

  void declare(Options& options) {
    add_bench_options(options, bench, flags);
    history.declare(options);
    options.add("--out", folder,
                "The folder for run.json, bench.log, summary.md and report.html [nightly]");
    options.add("--repetitions", repetitions, "Of each entry, in random order [5]").within(1, 1e6);
    options.add("--filter", filter, "Run only these entries").shown_as("REGEX");
    options.add("--program", program, "A build of `bench` to run in place of this tool's");
    options.add("--commit", commit, "The commit that runs; else the one that is checked out");
    options.add("--date", date, "The run's place in the history, in ISO 8601; else now");
    options.add("--machine", machine, "A name that keeps this machine's series apart");
    options.example("tunewright nightly kernel.yaml --cache tunings.twc --db history.db",
                    "Benchmark, add the run to the history, and fail on a regression");
  }

  void run_bench() const {
    Command command =
        program ? Command{fs::absolute(*program)} : Command{own_executable(), "bench"};
    command.insert(
        command.end(),
        {"--benchmark_filter=" + filter, fmt::format("--benchmark_repetitions={}", repetitions),
         "--benchmark_enable_random_interleaving=true", "--benchmark_min_time=0.1"});
    command.insert(command.end(), flags.begin(), flags.end());
    command.insert(command.end(), {"--benchmark_out=" + (folder / "run.json").string(),
                                   "--benchmark_out_format=json"});
    add_each(command, "--cache", bench.caches);
    add_each(command, "--workload", bench.workloads);
    if (bench.device) command.push_back("--device=" + *bench.device);
    if (bench.jobs) command.push_back(fmt::format("--jobs={}", *bench.jobs));
    if (bench.ignore_stale) command.emplace_back("--ignore-stale");
    for (const fs::path& spec : bench.specs) command.push_back(fs::absolute(spec));
    // Its status 1 is for failed entries, which the check will name.
    replace_file(folder / "bench.log", run_step("run the benchmarks", command).log);
  }

  void add_run() const {
    Command command{own_executable(), "track", "add", fs::absolute(folder / "run.json"),
                    "--db=" + history.database.string()};
    if (const std::string name = commit ? *commit : checked_out_commit(); !name.empty())
      command.push_back("--commit=" + name);
    if (date) command.push_back("--date=" + *date);
    if (machine) command.push_back("--machine=" + *machine);
    add_each(command, "--cache", bench.caches);
    run_step("add the run to the history", command);
  }

  // A stale cache fails nothing by itself: what it costs shows in the `tuned` entries.
  std::string stale_caches() const {
    std::string text;
    for (const fs::path& cache : bench.caches) {
      Command command{own_executable(), "cache", "check", fs::absolute(cache)};
      for (const fs::path& spec : bench.specs) command.push_back(fs::absolute(spec));
      if (bench.specs.empty()) command.push_back(shipped_folder());
      const Completion done = run_command(command, {}, HUGE_VAL);
      if (done.exit->succeeded()) continue;
      text += fmt::format("\n### A tuning cache {}\n\n{}",
                          done.exit->code == 1 ? "is stale" : "could not be checked",
                          indented(cache.string() + "\n" + done.log));
    }
    return text;
  }

  void write_report() const {
    Command command{own_executable(), "report", "--db=" + history.database.string(),
                    "--output=" + (folder / "report.html").string(),
                    fmt::format("--threshold={}", history.threshold_percent)};
    add_each(command, "--metric", history.metric_texts);
    run_step("write the report", command);
  }

  ExitStatus run_steps(Console& console) const {
    run_bench();
    add_run();
    const History runs = history.read_some();
    const track::Check check = track::check_history(runs, history.metrics());
    const Summary summary = summarise_check(runs, check);
    const std::string stale = stale_caches();
    replace_file(folder / "summary.md", summary.document.markdown() + stale);
    write_report();
    console.print(summary.json, summary.document.text() + stale);
    return check.passed() ? ExitStatus::success : ExitStatus::no;
  }

  // A failure must not pass for a regression, nor last night's results for tonight's.
  ExitStatus run(Console& console) const {
    history.metrics();  // which throws for a bad one, before hours are spent
    fs::create_directories(folder);
    fs::create_directories(fs::absolute(history.database).parent_path());
    for (const char* file : {"run.json", "bench.log", "summary.md", "report.html"})
      fs::remove(folder / file);
    try {
      return run_steps(console);
    } catch (const std::runtime_error& error) {
      std::ofstream(folder / "summary.md", std::ios::app) << "## The nightly run did not finish\n\n"
                                                          << indented(error.what());
      throw;
    }
  }
};

const Subcommand<NightlyCommand> kNightly(
    "nightly", "Run `bench`, add it to the history, check that, and write the report");

}  // namespace
}  // namespace tunewright::inline cli
