// `run`, and `tune --dry-run`.
#include <csignal>

#include "tests/cli/host_project.h"

namespace tunewright {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class RunAlone : public HostProject {
 protected:
  void SetUp() override {
    write_source(R"(std::FILE* log = std::fopen("calls", "a");
      std::fprintf(log, "%d@%ld ", id, n);
      std::fclose(log);
      if (id == 2) y[7] = 0;
      if (id == 3) std::abort();)");
    write_spec("{from: 0, to: 4}", "constraints: [id != 4]", "{n: [10, 20]}");
  }
};

TEST_F(RunAlone, WhatIsNotGivenComesFromTheDefaultAndTheFirstWorkload) {
  const Json::Value plain = run("run spec.yaml --json").json();
  EXPECT_EQ(plain["status"], "ok");
  EXPECT_EQ(plain["configuration"]["id"], 0);
  EXPECT_EQ(plain["workload"]["n"], 10);
  EXPECT_GT(plain["time_ms"].asDouble(), 0);
  EXPECT_THAT(run("run spec.yaml id=9 n=2**5").out, HasSubstr("f n=32 id=9: ok"));
}

TEST_F(RunAlone, OnceIsOneLaunchAndNothingElse) {
  EXPECT_EQ(run("run spec.yaml id=2 n=20 --once").status, 0);
  EXPECT_EQ(read("calls"), "2@20 ");
}

TEST_F(RunAlone, ACrashIsTheProcessesOwnSoThatADebuggerSeesIt) {
  EXPECT_EQ(run("run spec.yaml id=3").status, -SIGABRT);
}

TEST_F(RunAlone, FurtherFlagsReachTheCompiler) {
  EXPECT_THAT(run("run spec.yaml --flag=-fno-such-thing").out,
              AllOf(HasSubstr("compile_failed"), HasSubstr("-fno-such-thing")));
}

TEST_F(RunAlone, ASourceCanRefuseToBeTunedAndStillShip) {
  write("f.cpp", "#ifdef TUNEWRIGHT_TUNING\n#error get a newer library\n#endif\n" + read("f.cpp"));
  const Outcome outcome = tune();
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("get a newer library"));
  EXPECT_EQ(query("SELECT count(*) FROM trials"), "0");
  EXPECT_EQ(run("export --spec spec.yaml -o f.hpp --object f.o").status, 0);
}

TEST_F(RunAlone, AFailedTrialPrintsACommandThatRepeatsIt) {
  const std::string name = "it's $(a) spec.yaml";
  fs::rename(path("spec.yaml"), path(name));
  const std::string err = run_words({"tune", name, "--db", "results.db"}).err;
  const std::size_t begin = err.find("tunewright run");
  ASSERT_NE(begin, std::string::npos) << err;
  const Outcome repeated = run_program({"XDG_CACHE_HOME=cache", "sh", "-c",
                                        tunewright_program().parent_path().string() + "/" +
                                            err.substr(begin, err.find('\n', begin) - begin)});
  EXPECT_EQ(repeated.status, 1);
  EXPECT_THAT(repeated.out, HasSubstr("f n=10 id=2: wrong_result: y[7]"));
}

TEST_F(RunAlone, MistakesAreNamed) {
  for (const auto& [words, cause] :
       std::map<std::string, std::string>{{"idd=1", "did you mean 'id'"},
                                          {"id", "NAME=VALUE"},
                                          {"n=1,2", "one value"},
                                          {"id=1 id=2", "twice"},
                                          {"id=fast", "unknown value 'fast'"},
                                          {"id=4", "id != 4"}}) {
    const Outcome outcome = run("run spec.yaml " + words);
    EXPECT_EQ(outcome.status, 2) << words;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

TEST_F(RunAlone, CompilingFindsAReferenceThatDoesNotFit) {
  write_spec("[0]", "reference: {function: wait_us}");
  const Outcome outcome = run("compile spec.yaml");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("the reference does not compile"));
}

using DryRunning = HostProject;

TEST_F(DryRunning, CountsWhatIsLeftAndStoresNothing) {
  write_source("");
  write_spec("{from: 0, to: 9}", "", "{n: [10, 20]}");
  const Json::Value fresh = tune("--dry-run").json();
  EXPECT_FALSE(fs::exists(path("results.db")));
  EXPECT_EQ(fresh["workloads"][1]["trials"], 10);
  EXPECT_EQ(fresh["variants"], 10);
  tune("--budget 4 --workload n=20");
  const Json::Value later = tune("--dry-run").json();
  EXPECT_EQ(later["workloads"][0]["trials"], 10);
  EXPECT_EQ(later["workloads"][1]["trials"], 6);
  EXPECT_EQ(query("SELECT count(*) FROM trials"), "4");
  write_spec("{from: 0, to: 9}", "flags: [-O1]", "{n: [20]}");
  EXPECT_EQ(tune("--dry-run").json()["workloads"][0]["trials"], 10);
}

TEST_F(DryRunning, ARunTimeParameterNeedsOneVariantHoweverLargeTheBudget) {
  write("f.cpp", "void f(int* y, int id) { *y = id > 0; }");
  write("spec.yaml", R"({name: f, backend: host, source: f.cpp, function: f, template: [],
    parameters: {id: {from: 1, to: 200000}},
    arguments: [{name: y, type: i32, size: 1, role: out}, {name: id, type: i32, value: id}]})");
  const Json::Value forecast = tune("--dry-run --strategy random --budget 150000").json();
  EXPECT_EQ(forecast["variants"], 1);
  EXPECT_EQ(forecast["workloads"][0]["trials"], 150000);
}

// 10,000 trials of at least three runs of 2 ms each.
TEST_F(DryRunning, TheEstimateCoversTheWholeSweepButNoMoreThanItsLimit) {
  write_source("wait_us(2000);");
  write_spec("{from: 1, to: 10000}");
  EXPECT_GT(run("tune spec.yaml --dry-run --json").json()["estimated_seconds"].asDouble(), 60);
  EXPECT_EQ(tune("--dry-run --time-limit 7").json()["estimated_seconds"], 7.0);
}

TEST_F(DryRunning, FindsADefaultThatIsWrongOnTheLastWorkload) {
  write_source("if (n == 20) y[3] = 0;");
  write_spec("[0, 1]", "reference: {function: twice}", "{n: [10, 20]}");
  const Outcome outcome = run("tune spec.yaml --dry-run");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("f n=20: y[3]"));
}

TEST_F(DryRunning, WarnsOfADefaultThatIsWrongAtAnAwkwardSize) {
  write_source("if (n % 2 == 1) y[0] = 0;");
  write_spec("[0, 1]", "reference: {function: twice}", "{n: [64]}");
  const Outcome outcome = run("tune spec.yaml --dry-run");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("the default fails at n=65"));
}

TEST_F(DryRunning, FindsAnExpressionThatFailsForOneConfigurationEvenWithNoDevice) {
  write("k.cu", "");
  write("spec.yaml",
        R"({name: k, backend: cuda, source: k.cu, kernel: k, parameters: {id: {from: 0, to: 200}},
    launch: {block: 32, grid: "1 + 1000 // (id - 150) ** 2"}, arguments: [{name: y, type: f32, size: 1, role: out}]})");
  const Outcome outcome = run("tune spec.yaml --dry-run");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("150"));
}

}  // namespace
}  // namespace tunewright
