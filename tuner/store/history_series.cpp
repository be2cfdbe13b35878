#include "tuner/store/history_series.h"

#include <algorithm>
#include <set>
#include <utility>

#include "tuner/judge/statistics.h"

namespace tunewright::inline store {
namespace {

using Runs = std::vector<std::uint32_t>;

std::string_view file_name(std::string_view path) {
  return path.substr(path.find_last_of("/\\") + 1);
}

bool are_one_night(const History::Run& earlier, const History::Run& later) {
  return later.seconds - earlier.seconds < kNightSeconds && earlier.commit == later.commit;
}

// Programs of one file name in different folders, which most commits run side by side. A folder
// says nothing otherwise, since builds move.
std::set<std::string_view> paths_that_matter(const Runs& runs, const History& history) {
  std::map<std::string_view, std::pair<std::size_t, std::size_t>> runs_and_pairs;
  std::map<std::string_view, const History::Run*> last_of_name;
  for (const std::uint32_t position : runs) {
    const History::Run& run = history.runs[position];
    const History::Run* last = std::exchange(last_of_name[file_name(run.source.program)], &run);
    ++runs_and_pairs[run.source.program].first;
    if (last == nullptr || last->source.program == run.source.program || run.commit.empty() ||
        !are_one_night(*last, run))
      continue;
    ++runs_and_pairs[run.source.program].second;
    ++runs_and_pairs[last->source.program].second;
  }
  std::set<std::string_view> paths;
  for (const auto& [path, counts] : runs_and_pairs) {
    if (counts.second >= 2 && 2 * counts.second >= counts.first) paths.insert(path);
  }
  return paths;
}

struct Program {
  std::string_view name;
  Runs runs;
};

std::vector<Program> programs_of(const Runs& runs, const History& history) {
  const auto path_of = [&](std::uint32_t run) {
    return std::string_view(history.runs[run].source.program);
  };
  if (std::ranges::count(runs, path_of(runs[0]), path_of) == std::ssize(runs)) return {{"", runs}};
  const std::set<std::string_view> paths = paths_that_matter(runs, history);
  const auto name_of = [&](std::uint32_t run) {
    return paths.contains(path_of(run)) ? path_of(run) : file_name(path_of(run));
  };
  std::map<std::string_view, Runs> runs_by_name;
  for (const std::uint32_t run : runs) runs_by_name[name_of(run)].push_back(run);

  std::vector<Program> programs;
  for (const std::uint32_t run : runs) {
    const Runs& own = runs_by_name.at(name_of(run));
    if (own[0] != run) continue;
    const auto has_ended = [&](const Program& program) {
      return program.runs.back() < run &&
             !are_one_night(history.runs[program.runs.back()], history.runs[run]);
    };
    auto followed = std::ranges::find_if(programs, has_ended);
    if (followed == programs.end()) followed = programs.insert(followed, Program{});
    followed->name = name_of(run);
    followed->runs.insert(followed->runs.end(), own.begin(), own.end());
  }
  return programs;
}

History::Benchmark part_of(const History::Benchmark& whole, const Program& program) {
  const auto is_its = [&](std::size_t run) {
    return std::ranges::binary_search(program.runs, run);
  };
  History::Benchmark part{whole.device, std::string(program.name) + "/" + whole.name, true,
                          whole.ids, program.runs};
  for (const auto& [metric, series] : whole.series) {
    for (std::size_t i = 0; i < series.runs.size(); ++i) {
      if (!is_its(series.runs[i])) continue;
      part.series[metric].runs.push_back(series.runs[i]);
      part.series[metric].values.push_back(series.values[i]);
    }
  }
  std::ranges::copy_if(whole.gaps, std::back_inserter(part.gaps), is_its, &History::Gap::run);
  std::ranges::copy_if(whole.acceptances, std::back_inserter(part.acceptances), is_its,
                       &History::Acceptance::run);
  return part;
}

// Runs with no separate mean gave their mean as the real time. The others show how the two differ.
void convert_means_to_medians(History::Benchmark& benchmark) {
  if (!benchmark.series.contains(kMeanTime)) return;
  const History::Series& means = benchmark.series.at(kMeanTime);
  History::Series& times = benchmark.series.at(kRealTime);
  std::vector<double> ratios;
  for (std::size_t i = 0; i < std::min<std::size_t>(means.runs.size(), 15); ++i) {
    const auto place = std::ranges::lower_bound(times.runs, means.runs[i]) - times.runs.begin();
    ratios.push_back(times.values[place] / means.values[i]);
  }
  const double ratio = median(ratios);
  const auto factor_at = [&](std::size_t run) {
    return std::ranges::binary_search(means.runs, run) ? 1 : ratio;
  };
  for (std::size_t i = 0; i < times.runs.size(); ++i) times.values[i] *= factor_at(times.runs[i]);
  for (History::Acceptance& accepted : benchmark.acceptances) {
    if (accepted.metric == kRealTime && accepted.run < means.runs[0]) accepted.level *= ratio;
  }
}

}  // namespace

void separate_programs(History& history) {
  std::map<std::pair<std::string, std::string>, History::Benchmark> by_name;
  const auto add = [&](History::Benchmark benchmark) {
    // What was accepted under a program's and a benchmark's joint name is stored under that.
    History::Benchmark& place = by_name[{benchmark.device, benchmark.name}];
    if (!benchmark.runs.empty()) std::swap(place, benchmark);
    std::ranges::copy(benchmark.acceptances, std::back_inserter(place.acceptances));
  };
  for (History::Benchmark& benchmark : std::exchange(history.benchmarks, {})) {
    const auto programs =
        benchmark.runs.empty() ? std::vector<Program>() : programs_of(benchmark.runs, history);
    if (programs.size() < 2) {
      add(std::move(benchmark));
    } else {
      for (const Program& program : programs) add(part_of(benchmark, program));
    }
  }
  for (auto& [name, benchmark] : by_name) {
    if (!benchmark.runs.empty()) history.benchmarks.push_back(std::move(benchmark));
  }
}

void convert_to_last_run(History::Benchmark& benchmark, const History& history) {
  const RunSource& last = history.runs[benchmark.runs.back()].source;
  const auto convert = [&](double& value, std::size_t run, const std::string& metric) {
    value *= conversion_factor(history.runs[run].source, last, benchmark.name, metric);
    if (is_time(metric)) value = std::max(value, kLeastNanoseconds);
  };
  for (auto& [metric, series] : benchmark.series) {
    for (std::size_t i = 0; i < series.runs.size(); ++i)
      convert(series.values[i], series.runs[i], metric);
  }
  for (History::Acceptance& accepted : benchmark.acceptances) {
    if (accepted.metric) convert(accepted.level, accepted.run, *accepted.metric);
  }
  convert_means_to_medians(benchmark);
}

}  // namespace tunewright::inline store
