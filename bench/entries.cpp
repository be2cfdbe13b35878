#include "bench/entries.h"

#include <benchmark/benchmark.h>

#include "bench/problems/problems.h"
#include "tuner/timing/profiler_range.h"

namespace tunewright::bench {
namespace {

// The samples are taken beforehand, and handed over as one batch of iterations.
void report(benchmark::State& state, const Problem& problem, const Measurement& measurement,
            double copy_seconds) {
  const auto samples = static_cast<std::int64_t>(measurement.samples);
  while (state.KeepRunningBatch(samples)) {
    state.SetIterationTime(measurement.seconds * static_cast<double>(samples));
  }
  state.SetBytesProcessed(problem.bytes * samples);
  state.SetItemsProcessed(problem.items * samples);
  state.counters["percent_of_copy"] = 100 * copy_seconds / measurement.seconds;
  // A counter that is always zero would have a variation of NaN, which is not JSON.
  state.counters["percent_unthrottled"] =
      100 - 100 * static_cast<double>(measurement.throttled) / static_cast<double>(samples);
}

void register_entry(const std::string& name, const Problem& problem, const Contender& contender,
                    const std::shared_ptr<Runner>& runner, bool& any_failed) {
  const auto run = [=, &any_failed](benchmark::State& state) {
    if (!contender.launch) return state.SkipWithError("skipped: the kernel does not serve it here");
    const ProfilerRange range(name);
    try {
      const double copy_seconds = runner->copy_seconds(problem);
      report(state, problem, runner->run(problem, contender), copy_seconds);
      state.SetLabel(contender.label);
    } catch (const std::bad_alloc&) {
      state.SkipWithError("skipped: it does not fit in the device's memory");
    } catch (const std::exception& error) {
      any_failed = true;
      state.SkipWithError(error.what());
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), run)->UseManualTime()->Unit(benchmark::kMicrosecond);
}

}  // namespace

void register_entries(const Suite& suite, const std::shared_ptr<Runner>& runner, bool& any_failed) {
  const std::string copy_name = suite.device.backend == "host" ? "memcpy" : "copy";
  for (const auto& [problem, contenders] : suite.contests) {
    for (const Contender& contender : contenders) {
      register_entry(problem.name + "/" + contender.name, problem, contender, runner, any_failed);
    }
    register_entry(problem.name + "/" + copy_name, copy_problem(problem), runner->copier(), runner,
                   any_failed);
  }
}

}  // namespace tunewright::bench
