#include <fmt/format.h>
#include <cmath>
#include <fstream>

#include "tuner/api/caches.h"
#include "tuner/api/shipped_specs.h"
#include "tuner/api/tracking.h"

namespace tunewright::inline api {
namespace {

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

// In a process of its own, since Google Benchmark keeps global state.
void run_bench(const NightlyRequest& request, const Context& context) {
  const BenchOptions& bench = request.bench;
  Command command = request.program ? Command{fs::absolute(*request.program)}
                                    : Command{context.backends()[0]->program, "bench"};
  command = command +
            Command{"--benchmark_filter=" + request.filter,
                    fmt::format("--benchmark_repetitions={}", request.repetitions),
                    "--benchmark_enable_random_interleaving=true", "--benchmark_min_time=0.1"} +
            request.flags +
            Command{"--benchmark_out=" + (request.folder / "run.json").string(),
                    "--benchmark_out_format=json"};
  for (const fs::path& cache : bench.caches) command.push_back("--cache=" + cache.string());
  for (const std::string& workload : bench.workloads) command.push_back("--workload=" + workload);
  if (bench.device) command.push_back("--device=" + *bench.device);
  if (bench.jobs) command.push_back(fmt::format("--jobs={}", *bench.jobs));
  if (bench.captured) command.push_back("--captured=" + bench.captured->string());
  if (context.keep_folder) command.push_back("--keep=" + context.keep_folder->string());
  if (context.verbose) command.emplace_back("--verbose");
  if (bench.ignore_stale) command.emplace_back("--ignore-stale");
  for (const fs::path& spec : bench.specs) command.push_back(fs::absolute(spec));

  const auto [exit, log] = run_command(command, {}, HUGE_VAL);
  replace_file(request.folder / "bench.log", log);
  // Its status 1 is for failed entries, which the check will name.
  if (exit->signal == 0 && exit->code <= 1) return;
  constexpr std::size_t kShownBytes = 2000;
  const std::string cause = "could not run the benchmarks:\n" +
                            log.substr(log.size() - std::min(log.size(), kShownBytes));
  if (exit->signal == 0 && exit->code == 2) throw InputError(cause);
  throw EnvironmentError(cause + "It ended with " + exit->describe());
}

// A stale cache fails nothing by itself: what it costs shows in the `tuned` entries.
std::vector<Document::Section> cache_warnings(const BenchOptions& bench, const Context& context) {
  const std::vector<fs::path> specs =
      bench.specs.empty() ? std::vector{shipped_folder()} : bench.specs;
  Document::Section stale{"A tuning cache is stale",
                          {"cache", "kernel", "device", "workload", "served", "why"}};
  Document::Section unchecked{"A tuning cache could not be checked", {"cache", "why"}};
  for (const fs::path& cache : bench.caches) {
    try {
      const CheckedCache check = check_cache({cache, specs}, context);
      for (const Staleness& staleness : check.stale) {
        std::vector<std::string>& row = stale.rows.emplace_back(staleness_row(staleness));
        row.insert(row.begin(), cache.string());
      }
    } catch (const std::runtime_error& error) {
      unchecked.rows.push_back({cache.string(), error.what()});
    }
  }
  return {stale, unchecked};
}

NightlyResult run_steps(const NightlyRequest& request, const Context& context) {
  run_bench(request, context);
  track::AddRequest run = request.label;
  run.files = {request.folder / "run.json"};
  run.database = request.history.database;
  run.caches = request.bench.caches;
  if (const std::string commit = run.commit ? "" : checked_out_commit(); !commit.empty())
    run.commit = commit;
  track::add_runs(run, context.listener);

  const History history = request.history.read_some();
  const track::Check check = track::check_history(history, request.history.metrics());
  NightlyResult result{summarise_check(history, check), check.passed()};
  const std::vector<Document::Section> warnings = cache_warnings(request.bench, context);
  Document& document = result.summary.document;
  document.sections.insert(document.sections.end(), warnings.begin(), warnings.end());
  replace_file(request.folder / "summary.md", document.markdown());
  write_report(request.history, request.folder / "report.html", context, {.warnings = warnings});
  return result;
}

}  // namespace

// A failure must not pass for a regression, nor last night's results for tonight's.
NightlyResult run_nightly(const NightlyRequest& request, const Context& context) {
  const InterruptScope interruptible(context.stop);
  request.history.metrics();  // which throws for a bad one, before hours are spent
  fs::create_directories(request.folder);
  fs::create_directories(fs::absolute(request.history.database).parent_path());
  for (const char* file : {"run.json", "bench.log", "summary.md", "report.html"})
    fs::remove(request.folder / file);
  try {
    return run_steps(request, context);
  } catch (const std::runtime_error& error) {
    std::ofstream(request.folder / "summary.md", std::ios::app)
        << "## The nightly run did not finish\n\n"
        << indented(error.what());
    throw;
  }
}

}  // namespace tunewright::inline api
