// `tunewright bench`, `speedups` and `nightly`, on a spec of a user's own.
#include <fmt/format.h>

#include "tests/bench/bench_project.h"

namespace tunewright {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

class UsersBench : public BenchProject {
 protected:
  void SetUp() override {
    write_kernel(1);
    write("rivals.cpp", R"(#include <algorithm>
      #include <cstdlib>
      void right(int* y, const int* x, long n) { for (long i = 0; i < n; ++i) y[i] = x[i] / 2; }
      void in_place(int* y, const int*, long n) { for (long i = 0; i < n; ++i) y[i] /= 2; }
      void idle(int*, const int*, long) {}
      void crashing(int*, const int*, long) { std::abort(); }
      void tiring(int* y, const int* x, long n) { static int calls; if (++calls < 3) right(y, x, n); }
      int refusing(int*, const int*, long) { return 7; })");
    write_spec("");
  }

  // Configuration 1 takes a third of the default's time.
  void write_kernel(double slowdown) const {
    write("halve.cpp", fmt::format(R"(#include <chrono>
      template <int fast> void halve(int* y, const int* x, long n) {{
        const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(fast ? 200 : 600) * {};
        for (long i = 0; i < n; ++i) y[i] = x[i] / 2;
        while (std::chrono::steady_clock::now() < end) {{}}
      }})",
                                   slowdown));
  }

  void write_spec(const std::string& more) const {
    write("spec.yaml", R"(
name: halve
backend: host
source: halve.cpp
function: halve
template: [fast]
parameters: {fast: [0, 1]}
default: {fast: 0}
workloads: {n: [1000]}
arguments: [{name: y, type: i32, size: n, role: out}, {name: x, type: i32, size: n, role: in}, {name: n, type: i64, value: n}]
metrics: {flops: 2 * n}
)" + more);
  }

  void tune_and_export() const {
    ASSERT_EQ(tune().status, 0);
    ASSERT_EQ(run("export --db results.db -o tunings.twc").status, 0);
  }

  // The rows by contender.
  std::map<std::string, Json::Value> bench(const std::string& more, int status = 0) const {
    const Outcome outcome = run("bench spec.yaml --json --benchmark_min_time=3x " + more);
    EXPECT_EQ(outcome.status, status) << outcome.err;
    write("run.json", outcome.out);
    std::map<std::string, Json::Value> rows;
    const Json::Value json = outcome.json();
    for (const Json::Value& row : json["benchmarks"])
      rows[fs::path(row["name"].asString()).parent_path().filename()] = row;
    return rows;
  }
};

TEST_F(UsersBench, RunsWhatProductionWouldWithNoRebuildForNewWinners) {
  EXPECT_EQ(bench("").at("tuned")["label"], "match=none fast=0");
  tune_and_export();
  const Json::Value tuned = bench("--cache tunings.twc").at("tuned");
  EXPECT_EQ(tuned["name"], "halve/n:1000/tuned/manual_time");
  EXPECT_EQ(tuned["label"], "match=exact fast=1");
  EXPECT_NEAR(tuned["flops_per_second"].asDouble() * tuned["real_time"].asDouble() * 1e-6, 2000, 1);
  EXPECT_EQ(bench("--cache tunings.twc --workload n=1500").at("tuned")["label"],
            "match=nearest fast=1");

  write_kernel(2);
  EXPECT_EQ(bench("--cache tunings.twc").at("tuned")["label"], "match=none fast=0");
  EXPECT_EQ(bench("--cache tunings.twc --ignore-stale").at("tuned")["label"],
            "match=exact fast=1 (not the code that was tuned)");
}

TEST_F(UsersBench, AWrongOrCrashingEntryShowsAnErrorAndTheOthersRun) {
  std::string rivals = "baseline: {name: plain, function: right, source: rivals.cpp}\nrivals:\n";
  for (const char* name : {"idle", "crashing", "tiring", "refusing", "misspelt"}) {
    rivals += fmt::format("  {0}: {{function: {0}, source: rivals.cpp}}\n", name);
  }
  write_spec(rivals +
             "  in_place: {function: in_place, source: rivals.cpp, in_place: {y: x}}\n"
             "  large: {function: right, source: rivals.cpp, when: n > 5000}\n");
  const auto rows = bench("", 1);
  for (const auto& [name, cause] :
       std::map<std::string, std::string>{{"idle", "wrong_result"},
                                          {"crashing", "crashed"},
                                          {"tiring", "wrong_result"},
                                          {"refusing", "launch_failed"},
                                          {"misspelt", "compile_failed"}}) {
    EXPECT_THAT(rows.at(name)["error_message"].asString(), HasSubstr(cause)) << name;
  }
  for (const char* name : {"default", "tuned", "plain", "in_place", "memcpy"})
    EXPECT_EQ(rows.at(name)["iterations"], 3) << name;
  EXPECT_FALSE(rows.contains("large"));
  EXPECT_EQ(rows.at("tuned")["label"], "match=none baseline");

  const Json::Value table = run("speedups run.json --json --join joined.json").json();
  EXPECT_THAT(table["workloads"][0]["speedups"].getMemberNames(),
              ElementsAre("default", "in_place", "plain"));
  EXPECT_DOUBLE_EQ(
      table["workloads"][0]["speedups"]["default"].asDouble(),
      rows.at("default")["real_time"].asDouble() / rows.at("tuned")["real_time"].asDouble());
  EXPECT_EQ(table["untimed"].size(), 5);
  EXPECT_EQ(run("speedups joined.json --json").json(), table);
}

TEST_F(UsersBench, AFaultOfLaterLaunchesIsSeenThoughOtherWorkloadsRunInBetween) {
  write("tiring.cpp", R"(void tiring(int* y, const int* x, long n) {
    static int calls[2000];
    if (++calls[n] < 3) for (long i = 0; i < n; ++i) y[i] = x[i] / 2;
  })");
  write_spec("rivals: {tiring: {function: tiring, source: tiring.cpp}}");
  const Outcome outcome =
      run("bench spec.yaml --json --workload n=1,2,3,4,5,6,7,8 --benchmark_min_time=3x "
          "--benchmark_enable_random_interleaving=true");
  const Json::Value json = outcome.json();
  int failed = 0;
  for (const Json::Value& row : json["benchmarks"]) failed += row["error_occurred"].asInt();
  EXPECT_EQ(failed, 8) << outcome.out;
}

TEST_F(UsersBench, SkipsAWorkloadThatDoesNotFitAndGoesOn) {
  const Outcome outcome = run(
      "bench spec.yaml --workload n=2**46,10 --benchmark_min_time=1x --benchmark_filter=default");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("skipped: it does not fit"), HasSubstr("fast=0")));
}

TEST_F(UsersBench, RefusesARivalThatCannotBeAnEntry) {
  for (const auto& [rival, cause] :
       std::map<std::string, std::string>{{"tuned: {function: f}", "already has an entry 'tuned'"},
                                          {"a/b: {function: f}", "letters, digits"},
                                          {"r: {function: f, in_place: {x: y}}", "'out' buffer"},
                                          {"r: {function: f, when: fast == 1}", "no parameter"}}) {
    write_spec("rivals: {" + rival + "}");
    EXPECT_THAT(run("bench spec.yaml").err, HasSubstr(cause));
  }
}

TEST_F(UsersBench, TheNightlyJobNamesAPlantedSlowdown) {
  const auto night = [&](int day) {
    return run(fmt::format(
        "nightly spec.yaml --db history/h.db --commit c{0} --date 2026-01-{0:02} --repetitions 2 "
        "--threshold 50 --filter default --benchmark_min_time=3x --json",
        day));
  };
  for (int day = 1; day <= 10; ++day) ASSERT_EQ(night(day).status, 0) << day;
  write_kernel(20);
  for (int day = 11; day < 15; ++day) night(day);
  const Outcome last = night(15);
  EXPECT_EQ(last.status, 1) << last.err;
  EXPECT_EQ(last.json()["regressions"].size(), 1U);
  EXPECT_THAT(read("nightly/summary.md"), HasSubstr("halve/n:1000/default"));
  EXPECT_THAT(read("nightly/report.html"), HasSubstr("halve"));

  write("spec.yaml", "name: [");
  EXPECT_EQ(night(16).status, 2);
  EXPECT_THAT(read("nightly/summary.md"),
              AllOf(HasSubstr("did not finish"), Not(HasSubstr("regression"))));
  EXPECT_FALSE(fs::exists(path("nightly/report.html")));
}

}  // namespace
}  // namespace tunewright
