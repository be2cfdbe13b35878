// Many sizes of one kernel, on the fake back end's scripted clock.
#include <fmt/format.h>

#include <cmath>

#include "tests/api/fake_backend.h"
#include "tests/support/project.h"
#include "tuner/cluster/job.h"
#include "tuner/tune/tuner.h"

namespace tunewright {
namespace {

class ManySizes : public Project {
 protected:
  // The time is in microseconds.
  TuneSummary tune_all(const std::string& keys, const std::string& time, std::uint64_t seed = 0) {
    write("f.fake", "");
    write("spec.yaml", fake_spec(keys, time, time));
    replace_in("spec.yaml", "template: []\n", compiled_);
    const std::unique_ptr<Context> context = fake_context(path("cache"));
    return tune_specs(context->read_specs({path("spec.yaml")}), job_peers(),
                      {.database = path("results.db"), .seed = seed}, *context);
  }

  void replace_in(const std::string& name, const std::string& from, const std::string& to) const {
    std::string text = read(name);
    write(name, text.replace(text.find(from), from.size(), to));
  }

  static double value(const NamedValues& values, const std::string& name) {
    return to_double(*find_value(values, name));
  }

  int served(int n) const {
    return run(fmt::format("cache query t.twc f n={} --json", n))
        .json()["parameters"]["id"]
        .asInt();
  }

  // Six sizes at a budget of 60, among 20,000 configurations whose optimum moves with the size.
  // Gives the number of distinct ones that were tried, and the geometric mean of the optimum over
  // the winner.
  std::pair<int, double> search_smooth_space(std::uint64_t seed) {
    fs::remove(path("results.db"));
    const TuneSummary summary = tune_all(
        R"(
parameters: {a: {from: 0, to: 19}, b: {from: 0, to: 9}, c: {from: 0, to: 9}, d: {from: 0, to: 9}}
derived: {id: a * 1000 + b * 100 + c * 10 + d, s: (log2(n) - 2) / 2}
workloads: {n: [4, 16, 64, 256, 1024, 4096]}
search: {budget: 60})",
        "100 + (a - 4 - 2 * s)**2 + 2 * (b - 7 + s)**2 + 3 * (c - 6)**2 + 2 * (d - 2 - s // 2)**2",
        seed);
    double logs = 0;
    for (const TuneResult& result : summary.results)
      logs += std::log(0.1 / result.decision.winner.value().best_ms);
    return {std::stoi(query("SELECT count(DISTINCT configuration) FROM trials")),
            std::exp(logs / 6)};
  }

  std::string compiled_ = "template: []\n";
};

TEST_F(ManySizes, ShareTheirVariants) {
  compiled_ = "template: [a, b, c, d]\n";
  const int seeds = repetitions(2, 20);
  double variants = 0, quality = 0;
  for (int seed = 0; seed < seeds; ++seed) {
    const auto [distinct, of_optimum] = search_smooth_space(seed);
    variants += static_cast<double>(distinct) / seeds;
    quality += of_optimum / seeds;
  }
  fmt::print("{:.1f} variants, at {:.3f} of the optimum\n", variants, quality);
  EXPECT_LE(variants, 150);
  EXPECT_GE(quality, 0.97);
}

TEST_F(ManySizes, ConfigurationsThatNeedNoCompileAreNotRationed) {
  const auto [distinct, of_optimum] = search_smooth_space(0);
  fmt::print("{} configurations, at {:.3f} of the optimum\n", distinct, of_optimum);
  EXPECT_GT(distinct, 180);
}

TEST_F(ManySizes, WinnersAreTimedOnEachOthersWorkloadsOnceAndOutsideTheBudget) {
  const std::string keys =
      "parameters: {id: {from: 0, to: 199}}\nworkloads: {n: [10, 90, 190]}\nsearch: {budget: 12}";
  const std::string time = "100 + abs(id - n)";
  const TuneSummary summary = tune_all(keys, time);
  EXPECT_EQ(query("SELECT count(*) FROM trials"), "36");
  for (const TuneResult& here : summary.results) {
    for (const TuneResult& other : summary.results) {
      const auto& winner = other.decision.winner.value().parameters;
      const auto standing =
          std::ranges::find(here.decision.standings, winner, &Standing::configuration);
      ASSERT_NE(standing, here.decision.standings.end());
      const double expected =
          0.1 + 1e-3 * std::abs(value(*winner, "id") - value(here.decision.workload, "n"));
      EXPECT_NEAR(standing->time_ms.value(), expected, 0.03 * expected);
    }
  }
  EXPECT_GT(summary.results[0].decision.standings.size(), 12);
  const std::string
      decisions = "SELECT group_concat(result) FROM (SELECT result FROM decisions ORDER BY key)",
      before = query(decisions);
  tune_all(keys, time);
  EXPECT_EQ(query(decisions), before);
}

TEST_F(ManySizes, AWinnerThatFailsOnAnothersWorkloadIsNotServedThere) {
  tune_all(
      "parameters: {id: {from: 0, to: 199}}\nworkloads: {n: [1000, 1500]}\nsearch: {budget: 12}\n",
      "-1 if n == 1000 and id > 100 else 100 + abs(id - (10 if n == 1000 else 150))");
  ASSERT_EQ(run("export --db results.db -o t.twc").status, 0);
  const int late = served(1500);
  ASSERT_GT(late, 100);
  ASSERT_EQ(
      query(fmt::format("SELECT count(*) FROM trials WHERE configuration ->> 'id' = {}", late)),
      "1");
  const Json::Value entries = run("cache show t.twc --json").json()["entries"];
  EXPECT_GT(entries[1]["span"]["axes"]["n"][0].asInt(), 1000) << compact_json(entries);
}

TEST_F(ManySizes, BetweenTwoSizesTheTunerFindsTheCrossover) {
  const std::string keys =
      "parameters: {id: {from: 0, to: 29}}\nworkloads: {n: {between: [2**4, 2**16]}}";
  const std::string time = "200 if id not in [1, 2] else 100 if (id == 1) == (n < 3000) else 130";
  const TuneSummary summary = tune_all(keys, time);
  std::vector<int> sizes;
  sizes.reserve(summary.results.size());
  for (const TuneResult& result : summary.results)
    sizes.push_back(static_cast<int>(value(result.decision.workload, "n")));
  EXPECT_THAT(sizes, ::testing::ElementsAre(16, 128, 1024, 2048, 3072, 4096, 8192, 65536));
  EXPECT_LE(std::stoi(query("SELECT count(*) FROM trials")), 5 * 30 + 3 * 6);
  ASSERT_EQ(run("export --db results.db -o t.twc").status, 0);
  EXPECT_EQ(served(2100), 1);
  EXPECT_EQ(served(3050), 2);
  EXPECT_EQ(tune_all(keys, time).counts, StatusCounts{});
}

TEST_F(ManySizes, ASlowSizeOfARangeTriesOnlyWhatDidWellBelowIt) {
  const TuneSummary summary =
      tune_all("parameters: {id: {from: 0, to: 29}}\nworkloads: {n: {between: [16, 1024]}}",
               "n * (100 + 5 * abs(id - (20 if n < 500 else 21)))");
  EXPECT_EQ(query("SELECT count(*) FROM trials WHERE workload ->> 'n' = 1024"), "6");
  EXPECT_EQ(value(summary.results.back().decision.winner.value().parameters.value(), "id"), 21);
}

TEST_F(ManySizes, TheReportSaysWhatALookUpServesWhere) {
  tune_all("parameters: {id: [0, 1, 2]}\nworkloads: {n: [100, 400]}",
           "200 if id == 0 else 100 if (id == 1) == (n < 200) else 130");
  ASSERT_EQ(run("export --db results.db -o t.twc").status, 0);
  ASSERT_EQ(run("report --db results.db").status, 0);
  EXPECT_EQ(served(200), 1);
  EXPECT_EQ(served(201), 2);
  EXPECT_THAT(
      read("report.html"),
      ::testing::HasSubstr(
          R"("ranges":[{"configuration":"id=1","high":200,"is_tuned":true,"low":1},{"configuration":"id=2","high":1603,"is_tuned":true,"low":201}])"));
}

TEST_F(ManySizes, SizesThatTheSpecDoesNotServeAreNotChosen) {
  const TuneSummary summary = tune_all(
      "parameters: {id: [0, 1]}\nworkloads: {n: {between: [128, 1024]}}\nrequires: [n == 128 or n "
      "== 1024]",
      "100 if (id == 1) == (n < 300) else 130");
  EXPECT_EQ(summary.results.size(), 2);
}

}  // namespace
}  // namespace tunewright
