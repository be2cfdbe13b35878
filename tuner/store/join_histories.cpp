#include "tuner/store/join_histories.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace tunewright::inline store {
namespace {

using RunPositions = std::vector<std::uint32_t>;  // in the joined history, of a part's runs

std::vector<RunPositions> join_runs(const std::vector<History>& parts, History& joined) {
  using Key = std::tuple<std::string, std::string, std::size_t>;
  std::vector<std::vector<Key>> keys;
  std::map<Key, History::Run> runs;
  for (const History& part : parts) {
    std::map<std::pair<std::string, std::string>, std::size_t> seen;
    keys.emplace_back();
    for (const History::Run& run : part.runs) {
      const Key& key =
          keys.back().emplace_back(run.date, run.commit, seen[{run.date, run.commit}]++);
      runs.try_emplace(key, run).first->second.devices.insert(run.devices.begin(),
                                                              run.devices.end());
    }
  }
  std::map<Key, std::uint32_t> position_of;
  for (auto& [key, run] : runs) {
    position_of[key] = joined.runs.size();
    joined.runs.push_back(std::move(run));
  }
  std::vector<RunPositions> positions(parts.size());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    for (const Key& key : keys[i]) positions[i].push_back(position_of.at(key));
  }
  return positions;
}

void add_series(History::Series& joined, const History::Series& part,
                const RunPositions& positions) {
  std::map<std::uint32_t, double> values;
  for (std::size_t i = 0; i < joined.runs.size(); ++i) values[joined.runs[i]] = joined.values[i];
  for (std::size_t i = 0; i < part.runs.size(); ++i)
    values.emplace(positions[part.runs[i]], part.values[i]);
  joined = {};
  for (const auto& [run, value] : values) {
    joined.runs.push_back(run);
    joined.values.push_back(value);
  }
}

void add_benchmark(History::Benchmark& joined, const History::Benchmark& part,
                   const RunPositions& positions) {
  for (const auto& [metric, series] : part.series)
    add_series(joined.series[metric], series, positions);
  std::set<std::uint32_t> runs(joined.runs.begin(), joined.runs.end());
  for (History::Gap gap : part.gaps) {
    gap.run = positions[gap.run];
    if (!runs.contains(gap.run)) joined.gaps.push_back(std::move(gap));
  }
  std::ranges::stable_sort(joined.gaps, {}, &History::Gap::run);
  for (const std::uint32_t run : part.runs) runs.insert(positions[run]);
  joined.runs.assign(runs.begin(), runs.end());
  for (const History::Acceptance& acceptance : part.acceptances)
    joined.acceptances.emplace_back(acceptance).run = positions[acceptance.run];
}

}  // namespace

History join_histories(std::vector<History> parts) {
  std::erase_if(parts, [](const History& part) { return part.runs.empty(); });
  if (parts.size() == 1) return std::move(parts[0]);
  History joined;
  const std::vector<RunPositions> positions = join_runs(parts, joined);
  std::map<std::pair<std::string, std::string>, History::Benchmark> benchmarks;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    for (const History::Benchmark& part : parts[i].benchmarks) {
      const auto [place, is_new] = benchmarks.try_emplace(
          {part.device, part.name}, History::Benchmark{part.device, part.name});
      add_benchmark(place->second, part, positions[i]);
    }
  }
  for (auto& [key, benchmark] : benchmarks) joined.benchmarks.push_back(std::move(benchmark));
  return joined;
}

}  // namespace tunewright::inline store
