#include "tests/cli/host_project.h"

namespace tunewright {
namespace {

using ::testing::HasSubstr;
using Replay = Project;

constexpr const char* kSmallTable =
    "block,mode,status,time_ms\n32,a,ok,4\n64,a,compile_failed,\n32,b,ok,2\n64,b,ok,1\n";

TEST_F(Replay, RowsAreCountedFromZeroAndAFailureUsesAnEvaluation) {
  write("t.csv", kSmallTable);
  const Json::Value json = run("replay t.csv --strategy exhaustive --budget 3 --json").json();
  EXPECT_EQ(compact_json(json["rows"]), "[0,1,2]");
  EXPECT_EQ(compact_json(json["best"]), R"({"block":32,"mode":"b"})");
  EXPECT_EQ(json["fraction_of_optimum"], 0.5);
  EXPECT_THAT(run("replay t.csv --budget 9").out, HasSubstr("4 of 4 rows, of which 1 failed"));
}

TEST_F(Replay, WhereNothingWorksTheAnswerIsNo) {
  write("t.csv", "block,status,time_ms\n32,runtime_failed,\n");
  const Outcome outcome = run("replay t.csv --budget 1 --json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(outcome.json()["best"].isNull());
}

TEST_F(Replay, ASourceLeadsToItsFastestRowAndAnUnrelatedOneIsRefused) {
  write("t.csv", kSmallTable);
  write("near.csv", "mode,block,status,time_ms\na,32,ok,9\nb,32,ok,3\n");
  write("other.csv", "unroll,status,time_ms\n1,ok,9\n");
  EXPECT_EQ(run("replay t.csv --budget 1 --warm-start near.csv --json").json()["rows"][0], 2);
  const Outcome refused = run("replay t.csv --budget 1 --warm-start other.csv");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err,
              HasSubstr("other.csv: it says nothing about the parameters block, mode"));
}

// In the needle, only `id` 737 is fast, and nothing hints at that.
class Sweeps : public HostProject {
 protected:
  void write_needle(const std::string& workloads = "{n: 1000}") const {
    write("needle.h", "constexpr int kNeedle = 737;\n");
    write_source("#include \"needle.h\"\nwait_us(id == kNeedle ? 0 : 3000);");
    write_spec("{from: 0, to: 999}", "", workloads);
    write("hint.csv", "id,status,time_ms\n5,ok,9\n737,ok,1\n");
  }

  int trials_of_the_needle() const {
    return std::stoi(query("SELECT count(*) FROM trials WHERE configuration = '{\"id\":737}'"));
  }

  std::map<std::string, std::string> sample_counts() const {
    return trials_by("id", "json_array_length(samples_ms)");
  }
};

TEST_F(Sweeps, WhatOneRunFindsGuidesOtherSizesDatabasesAndVersions) {
  write_needle();
  EXPECT_EQ(tune("--budget 3 --warm-start hint.csv").result()["best"]["id"], 737);

  tune("--budget 3 --workload n=2000");
  EXPECT_EQ(trials_of_the_needle(), 2);

  const Outcome elsewhere =
      run("tune spec.yaml --db new.db --budget 2 --warm-start results.db --json");
  EXPECT_EQ(elsewhere.result()["best"]["id"], 737);
  EXPECT_EQ(elsewhere.json()["reused"], 0);

  write_source("#include \"needle.h\"\nwait_us(id == kNeedle ? 0 : 2000);");
  EXPECT_EQ(tune("--budget 2").result()["best"]["id"], 737);
}

TEST_F(Sweeps, AfterAHeaderChangesOldTrialsGuideTheSearchButDoNotUseUpItsBudget) {
  write_needle();
  tune("--budget 14 --warm-start hint.csv");
  write("needle.h", "constexpr int kNeedle = 737;  // an edit\n");
  const Outcome edited = tune("--budget 14 --seed 1");
  EXPECT_EQ(edited.counts(), (Counts{{"ok", 14}}));
  EXPECT_EQ(trials_of_the_needle(), 2);
  EXPECT_GT(std::stoi(query("SELECT count(DISTINCT configuration) FROM trials")), 14);

  const Outcome again = tune("--budget 14 --seed 2");
  EXPECT_EQ(again.counts(), Counts());
  EXPECT_EQ(again.result(), edited.result());
}

TEST_F(Sweeps, AnUnrelatedSourceIsRefusedBeforeAnythingIsWritten) {
  write_needle();
  write("other.csv", "unroll,status,time_ms\n1,ok,9\n");
  EXPECT_EQ(tune("--budget 3 --warm-start other.csv").status, 2);
  EXPECT_EQ(tune("--budget 3 --warm-start missing.db").status, 2);
  EXPECT_FALSE(fs::exists(path("results.db")));
}

TEST_F(Sweeps, NoTimeGoesToVariantsThatCannotDifferOrWin) {
  write_source(R"(static_assert(id != 5, "ruled out by the constraint");
    wait_us(id < 3 ? 500 : id == 3 ? 40000 : 510);)");
  write_spec("{from: 0, to: 5}", "constraints: [id != 5]");
  const Outcome outcome = tune();
  EXPECT_EQ(outcome.counts(), (Counts{{"ok", 5}}));

  EXPECT_EQ(outcome.json()["same_code"], 2);
  const auto times = trials_by("id", "samples_ms");
  EXPECT_EQ(times.at("1"), times.at("0"));
  EXPECT_EQ(times.at("2"), times.at("0"));
  EXPECT_NE(times.at("4"), times.at("0"));
  EXPECT_THAT(trials_by("id", "message").at("2"), HasSubstr("timed as id=0"));

  EXPECT_LE(std::stoi(sample_counts().at("3")), 2);
  EXPECT_GE(std::stoi(sample_counts().at("0")), 10);
}

// The factor is set while the code is loaded, where no hash of the function sees it.
TEST_F(Sweeps, EqualCodeIsStillVerified) {
  write("f.cpp", R"(#include <cstdlib>
template <int id> float factor = std::atof(id == 0 ? "2" : "3");
template <int id> void f(float* y, float* x, long n) { while (n--) y[n] = factor<id> * x[n]; })");
  write_spec("[0, 1]");
  EXPECT_EQ(tune().counts(), (Counts{{"ok", 1}, {"wrong_result", 1}}));
  EXPECT_EQ(query("SELECT count(DISTINCT code_hash) FROM trials"), "1");
}

TEST_F(Sweeps, TheSummarySaysWhereTheTimeWentAndTheDatabaseIsLeftAsOneFile) {
  write_source("wait_us(20000);");
  write_spec("[0]");
  const Json::Value seconds = tune().json()["seconds"];
  EXPECT_GE(seconds["timing"].asDouble(), 3 * 0.02);
  EXPECT_GE(seconds["verifying"].asDouble(), 2 * 0.02);
  EXPECT_GE(seconds["confirming"].asDouble(), 3 * 0.02);
  EXPECT_GT(seconds["compiling"].asDouble(), 0.01);
  EXPECT_EQ(tune().json()["seconds"]["timing"], 0.0);
  EXPECT_THAT(run("tune spec.yaml --db results.db").out, ::testing::ContainsRegex("Time: .*% "));
  EXPECT_FALSE(fs::exists(path("results.db-wal")));
  EXPECT_EQ(query("PRAGMA journal_mode"), "delete");
}

}  // namespace
}  // namespace tunewright
