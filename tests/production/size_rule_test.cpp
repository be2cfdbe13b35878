// The rule for untuned sizes: how it is learned, stored and followed.
#include <fmt/format.h>

#include <random>

#include "tests/production/example_caches.h"
#include "tests/support/project.h"
#include "tuner/tunings/learn_rules.h"
#include "tuner/tunings/query.h"

namespace tunewright {
namespace {

using ::testing::HasSubstr;

class SizeRules : public Project {
 protected:
  // Variant 1 suits matrices that are wider than tall, and variant 0 the others.
  void SetUp() override {
    const KernelDefinition kernel{
        .name = "k",
        .backend = "cuda",
        .parameters = {"v"},
        .axes = {{"rows", "nearest", "integer"}, {"columns", "nearest", "integer"}},
        .defaults = {{"v", "0"}}};
    winners_.cache = {{{kExampleGpu}}, {{kernel}}};
    std::set<NamedValues> workloads;
    while (workloads.size() < 48) workloads.insert(random_workload());
    for (const NamedValues& workload : workloads) {
      const std::int64_t best = best_for(workload);
      winners_.cache.kernels[0].entries.push_back({kExampleGpu, workload, variant(best), 1});
      winners_.standings[{"k", kExampleGpu, workload}] = {{variant(best), 1},
                                                          {variant(1 - best), 1.5}};
    }
  }

  NamedValues random_workload() {
    const auto size = [&] {
      return integer(
          static_cast<std::int64_t>(std::exp2(4 + static_cast<double>(random_() % 1600) / 100)));
    };
    return {{"rows", size()}, {"columns", size()}};
  }
  static std::int64_t best_for(const NamedValues& workload) {
    return workload[1].second > workload[0].second ? 1 : 0;
  }
  static NamedValues variant(std::int64_t v) { return {{"v", v}}; }

  // Of 500 random workloads.
  int right_answers(const TuningCache& cache) {
    random_.seed(2);
    const KernelQueries queries(cache, "k", {kExampleGpu});
    int right = 0;
    for (int i = 0; i < 500; ++i) {
      const NamedValues workload = random_workload();
      right += queries.ask(workload).parameters == variant(best_for(workload)) ? 1 : 0;
    }
    return right;
  }

  // It always chooses the winner of the first entry.
  TuningCache with_fixed_rule() {
    learn_rules(winners_);
    TuningCache cache = winners_.cache;
    cache.rules.at(0).nodes = {{0, 0, 0, 0}};
    return cache;
  }

  Winners winners_;
  std::mt19937 random_{1};
};

TEST_F(SizeRules, OneThatBeatsTheNearestEntryIsKeptAndStored) {
  const int by_nearest = right_answers(winners_.cache);
  const std::vector<UntunedLoss> losses = learn_rules(winners_);
  ASSERT_EQ(losses.size(), 1);
  EXPECT_LT(losses[0].rule_slowdown, losses[0].nearest_slowdown);
  EXPECT_GT(right_answers(winners_.cache), by_nearest + 10);
  EXPECT_EQ(decode_cache(encode_cache(winners_.cache)).rules, winners_.cache.rules);
}

TEST_F(SizeRules, NoneIsKeptWhereItGainsNothingOrTimesAreMissing) {
  for (auto& [key, standings] : winners_.standings) standings[1].time_ms = 1.001;
  EXPECT_FALSE(learn_rules(winners_).at(0).keeps_rule);
  for (auto& [key, standings] : winners_.standings) standings.pop_back();
  learn_rules(winners_);
  EXPECT_TRUE(winners_.cache.rules.empty());
}

TEST_F(SizeRules, ExactEntriesSpansAndConstraintsComeFirst) {
  TuningCache cache = with_fixed_rule();
  CachedKernel& kernel = cache.kernels[0];
  const std::optional<NamedValues> chosen = kernel.entries[0].parameters;
  const CacheEntry other = *std::ranges::find_if(
      kernel.entries, [&](const CacheEntry& entry) { return entry.parameters != chosen; });
  NamedValues near = other.workload;
  near[0].second = to_integer(near[0].second) + 1;
  const auto answer = [&](const NamedValues& workload) {
    return tuning::query(cache, "k", {kExampleGpu}, workload).parameters;
  };
  EXPECT_EQ(answer(near), chosen);
  EXPECT_EQ(answer(other.workload), other.parameters);

  kernel.definition.constraints = {
      fmt::format("v != {} or rows != {}", to_text((*chosen)[0].second), to_text(near[0].second))};
  EXPECT_EQ(answer(near), other.parameters);
  kernel.definition.constraints.clear();
  for (CacheEntry& entry : kernel.entries) {
    const double rows = to_double(entry.workload[0].second);
    if (entry.parameters == chosen) entry.span.intervals["rows"] = {rows, rows};
  }
  EXPECT_EQ(answer(near), other.parameters);
}

TEST_F(SizeRules, OneOutlivesAMergeButNotAChangeOfItsEntries) {
  TuningCache cache = with_fixed_rule();
  write("a.twc", encode_cache(cache));
  ASSERT_EQ(run("cache merge a.twc a.twc -o merged.twc").status, 0);
  EXPECT_EQ(read("merged.twc"), read("a.twc"));
  EXPECT_THAT(run("cache show merged.twc").out,
              HasSubstr("k has a rule for untuned sizes, from 48 entries"));
  CacheEntry& entry = cache.kernels[0].entries[3];
  entry.doubt = "its source has changed";
  EXPECT_TRUE(decode_cache(encode_cache(cache)).rules.empty());
  entry.doubt.clear();
  entry.parameters = variant(7);
  EXPECT_TRUE(decode_cache(encode_cache(cache)).rules.empty());
}

TEST_F(SizeRules, OneThatWouldLoopOrLeaveItsTablesIsRefused) {
  TuningCache cache = with_fixed_rule();
  using Nodes = std::vector<tunings::detail::RuleNode>;
  for (const Nodes& nodes : {Nodes{}, Nodes{{0, 0, 48, 0}}, Nodes{{1, 0, 0, 0}, {}},
                             Nodes{{1, 0, 1, 0}, {}}, Nodes{{4, 0, 1, 0}, {}, {}}}) {
    cache.rules[0].nodes = nodes;
    EXPECT_THROW(decode_cache(encode_cache(cache)), CacheError);
  }
}

TEST_F(SizeRules, AHeaderAnswersAsTheLibraryDoes) {
  learn_rules(winners_);
  write("t.twc", encode_cache(winners_.cache));
  ASSERT_EQ(run("export --cache t.twc -o tunings.hpp").status, 0);
  const KernelQueries queries(winners_.cache, "k", {kExampleGpu});
  std::string asked, expected;
  for (int i = 0; i < 200; ++i) {
    const NamedValues workload = random_workload();
    asked += fmt::format("{{{}, {}}}, ", to_text(workload[0].second), to_text(workload[1].second));
    expected += to_text(queries.ask(workload).parameters.value()[0].second);
  }
  write("main.cpp", R"(#include <cstdio>
    #include "tunings.hpp"
    namespace tunings = tunewright::tunings;
    const tunings::k::Workload kAsked[] = {)" +
                        asked + R"(};
    int main() {
      const tunings::Device device({"cuda", "Example GPU", "sm_90", 132, 80LL << 30});
      for (const auto& workload : kAsked)
        tunings::k::dispatch(device, workload, [](auto winner) { std::printf("%d", int(winner.v)); });
    })");
  const Outcome built =
      run_program({"c++", "-std=c++17", "-Wall", "-Wextra", "-Werror", "main.cpp"});
  ASSERT_EQ(built.status, 0) << built.err;
  EXPECT_EQ(run_program({"./a.out"}).out, expected);
}

TEST_F(SizeRules, ReplayAsksARecordedTable) {
  std::string table = "workload.type,workload.rows,workload.columns,parameter.v,status,time_ms\n";
  for (const auto& [key, standings] : winners_.standings) {
    for (const Standing& standing : standings)
      table += fmt::format("f32,{},{},{},ok,{}\n", to_text(key.workload[0].second),
                           to_text(key.workload[1].second),
                           to_text((*standing.configuration)[0].second), *standing.time_ms);
  }
  write("tuned.csv", table);
  write("asked.csv",
        "\xef\xbb\xbfworkload.columns;note;workload.rows;workload.type\r\n2^19;a;100;f32\r\n100;b;"
        "2^19;f32\r\n1;c;1;f64\r\n");
  const Outcome outcome = run("replay tuned.csv --ask asked.csv --json");
  EXPECT_EQ(compact_json(outcome.json()["choices"]), R"([{"v":1},{"v":0},null])") << outcome.err;
  EXPECT_EQ(outcome.json()["rules"][0]["kept"], true);
  write("asked.csv", "workload.columns\n1\n");
  EXPECT_THAT(run("replay tuned.csv --ask asked.csv").err, HasSubstr("workload.type"));
  write("asked.csv", "workload.columns,workload.rows,workload.type\n1,1.200,f32\n");
  EXPECT_THAT(run("replay tuned.csv --ask asked.csv").err,
              HasSubstr("'rows' must be a whole number"));
  write("tuned.csv", "v,time_ms\n1,1\n");
  EXPECT_THAT(run("replay tuned.csv --ask asked.csv").err, HasSubstr("names no workloads"));
  EXPECT_THAT(run("replay tuned.csv").err, HasSubstr("--budget"));
}

}  // namespace
}  // namespace tunewright
