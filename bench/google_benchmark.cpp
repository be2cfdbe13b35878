#include "bench/google_benchmark.h"

#include <benchmark/benchmark.h>

#include <regex>
#include <utility>

#include "bench/sampling.h"
#include "tuner/support/errors.h"

namespace tunewright::bench {
namespace {

// The samples are taken beforehand, and handed over as one batch of iterations.
void report(benchmark::State& state, const BenchResult& result) {
  const auto [seconds, samples, throttled] = result.measurement;
  const auto count = static_cast<double>(samples);
  while (state.KeepRunningBatch(static_cast<std::int64_t>(samples)))
    state.SetIterationTime(seconds * count);
  for (const auto& [name, amount] : result.amounts) {
    state.counters[name + "_per_second"] = {
        amount * count, benchmark::Counter::kIsRate,
        name == "bytes" ? benchmark::Counter::kIs1024 : benchmark::Counter::kIs1000};
  }
  state.counters["percent_of_copy"] = 100 * result.copy_seconds / seconds;
  // A counter that is always zero would have a variation of NaN, which is not JSON.
  state.counters["percent_unthrottled"] = 100 - 100 * static_cast<double>(throttled) / count;
  state.SetLabel(result.label);
}

// Google Benchmark does not tell what its filter selects until it runs that.
std::vector<std::size_t> selected_entries(const std::vector<std::string>& names) {
  std::string filter = benchmark::GetBenchmarkFilter();
  const bool negated = filter.starts_with('-');
  std::vector<std::size_t> selected;
  try {
    const std::regex pattern(
        filter == "all" || filter.empty() ? "." : filter.substr(negated ? 1 : 0),
        std::regex::extended);
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (std::regex_search(names[i] + "/manual_time", pattern) != negated) selected.push_back(i);
    }
  } catch (const std::regex_error& error) {
    throw InputError("--benchmark_filter=" + filter + " is no regular expression: " + error.what());
  }
  return selected;
}

void read_flags(std::vector<std::string> flags) {
  // Google Benchmark keeps the pointer to the program's name.
  static std::string program = "tunewright";
  std::vector<char*> words{program.data()};
  for (std::string& flag : flags) words.push_back(flag.data());
  int count = static_cast<int>(words.size());
#if TUNEWRIGHT_BENCHMARK_FROM_1_7
  benchmark::Initialize(&count, words.data(),
                        [] { throw InputError("a flag of Google Benchmark has a bad value"); });
#else
  benchmark::Initialize(&count, words.data());
#endif
  if (count > 1) throw InputError(std::string("Google Benchmark has no flag ") + words[1]);
}

}  // namespace

bool run_benchmarks(const BenchOptions& options, std::vector<std::string> flags,
                    const MoreEntries& more, const Context& context) {
  const SamplingPlan plan = take_sampling_flags(flags);
  read_flags(flags);
  BenchSuite suite(options, context);
  const std::vector<std::string> names = suite.entry_names();
  std::vector<std::size_t> not_yet_chosen = selected_entries(names);
  bool any_failed = false;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto run = [&, i](benchmark::State& state) {
      // Not earlier, since a run that only lists its entries should compile nothing.
      suite.choose(std::exchange(not_yet_chosen, {}));
      const BenchResult result = suite.run(i, plan);
      any_failed |= result.status == BenchResult::Status::failed;
      if (result.status == BenchResult::Status::measured) return report(state, result);
      state.SkipWithError(
          ((result.status == BenchResult::Status::skipped ? "skipped: " : "") + result.message)
              .c_str());
    };
    benchmark::RegisterBenchmark(names[i].c_str(), run)
        ->UseManualTime()
        ->Unit(benchmark::kMicrosecond);
  }
  if (more) more(plan, any_failed);
  for (const auto& [key, value] : suite.context()) benchmark::AddCustomContext(key, value);
  const std::size_t count = benchmark::RunSpecifiedBenchmarks();
  benchmark::ClearRegisteredBenchmarks();
  if (count == 0)
    throw InputError("--benchmark_filter=" + benchmark::GetBenchmarkFilter() + " matches no entry");
  return !any_failed;
}

}  // namespace tunewright::bench
