// What reruns, edits and exports do to a confirmed winner.
#include "tests/winners/three_variants.h"

namespace tunewright {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class Evidence : public ThreeVariants {
 protected:
  void SetUp() override {
    write_variants(kDouble);
    write_spec();
  }

  void tune_and_export() const {
    ASSERT_EQ(tune().result()["best"]["id"], 1);
    ASSERT_EQ(export_cache().status, 0);
  }
};

TEST_F(Evidence, AWinnerWhoseCodeChangedIsNotServedUntilItIsCheckedAgain) {
  tune_and_export();
  write_variants("for (long i = n; i-- > 0;) y[i] = 2 * x[i];");
  EXPECT_THAT(export_cache().err,
              AllOf(HasSubstr("will not be served"), HasSubstr("f.cpp has changed")));
  EXPECT_EQ(served(1000), "default");
  EXPECT_EQ(export_cache(" --ignore-stale").err, "");
  EXPECT_EQ(served(1000), "1");
  EXPECT_EQ(tune("--budget 1").result()["best"]["id"], 1);
  EXPECT_EQ(export_cache().err, "");
}

TEST_F(Evidence, AnEditThatLeavesTheWinnersMachineCodeChangesNothing) {
  tune_and_export();
  const std::string before = read("tunings.twc");
  write_variants(kDouble, kDouble, "twice(y, x, n); /* tidier */ wait_us(1);");
  EXPECT_EQ(export_cache().err, "");
  EXPECT_EQ(read("tunings.twc"), before);
  EXPECT_EQ(run("cache check tunings.twc spec.yaml").status, 0);
}

TEST_F(Evidence, AnEditOfTheDataThatTheWinnerReadsIsAChange) {
  write_variants(
      "static volatile float factors[] = {2, 2}; for (long i = 0; i < n; ++i) y[i] = factors[i % "
      "2] * x[i];");
  tune_and_export();
  replace_in("f.cpp", "{2, 2}", "{2, 3}");
  export_cache();
  EXPECT_EQ(served(1000), "default");
}

TEST_F(Evidence, AValueThatTheSpecNoLongerListsIsNotServed) {
  tune_and_export();
  write_spec(kReference, "2000");
  replace_in("spec.yaml", "[0, 1, 2]", "[0, 2]");
  tune();
  fs::remove(path("spec.yaml"));
  export_cache();
  EXPECT_EQ(served(1000), "2");
}

TEST_F(Evidence, ALoosenedConstraintLeavesOnlyTheTunedSize) {
  write_variants("twice(y, x, n / 4 * 4);");
  write_spec("constraints: [id != 1 or n % 4 == 0]");
  tune_and_export();
  EXPECT_EQ(served(996), "1");
  write_spec("constraints: ['id != 1 or (n%4) == 0', n < 5000]");
  run("export --cache tunings.twc --spec spec.yaml -o tunings.twc");
  EXPECT_EQ(served(996), "1");
  write_spec("");
  run("export --cache tunings.twc --spec spec.yaml -o tunings.twc");
  EXPECT_EQ(served(999), "default");
  EXPECT_EQ(served(1000), "1");
}

TEST_F(Evidence, ALaterTrialDisprovesTheWinnerOfAnotherSize) {
  const std::string thrice = "for (long i = 0; i < n; ++i) y[i] = 3 * x[i];";
  write_variants(thrice, thrice);
  write_spec("");
  tune_and_export();
  write_spec(kReference, "100000");
  EXPECT_EQ(tune().result()["best"]["id"], 2);
  EXPECT_THAT(export_cache().err, HasSubstr("a later trial of its winner"));
  EXPECT_EQ(served(1000), "2");
}

TEST_F(Evidence, AFailureIsLookedForAgainAfterAnEdit) {
  write_variants("twice(y, x, n - (n == 777));");
  write_spec(kReference, "777");
  ASSERT_EQ(tune().result()["best"]["id"], 2);
  write("f.cpp", read("f.cpp") + "// nothing is mended\n");
  write_spec();
  tune();
  export_cache();
  EXPECT_EQ(served(777), "2");
  EXPECT_EQ(served(999), "2");
}

TEST_F(Evidence, AFailureNarrowsAnOlderEntryOfTheSameMachineCode) {
  write_variants("twice(y, x, n - (n == 1203));");
  tune_and_export();
  write("f.cpp", read("f.cpp") + "// nothing is mended\n");
  write_spec(kReference, "300");
  replace_in("spec.yaml", "reference:", "verify: {workloads: {n: [1203]}}\nreference:");
  tune();
  export_cache();
  EXPECT_EQ(served(1000), "1");
  EXPECT_EQ(served(1203), "2");
}

TEST_F(Evidence, ARerunOnOneScoredValueStillChecksTheOthers) {
  write_variants("for (long i = 0; i < n; ++i) y[i] = 2 * std::fmin(x[i], 10.f);");
  write_spec();
  replace_in("spec.yaml", "{n: [1000]", "{n: [1000], top: {values: [1, 100], match: scored}");
  replace_in("spec.yaml", "role: in", "role: in, fill: {uniform: [0, top]}");
  EXPECT_EQ(tune("--workload top=1").result()["best"]["id"], 2);
}

TEST_F(Evidence, ARerunWithNoBudgetOrTimeKeepsTheWinner) {
  tune_and_export();
  EXPECT_EQ(tune("--budget 1").result()["best"]["id"], 1);
  EXPECT_EQ(tune("--time-limit 0.001").result()["best"]["id"], 1);
}

TEST_F(Evidence, AWinnerGoesWithTheDefaultThatVouchedForIt) {
  write_spec("");
  tune_and_export();
  write_variants(kDouble, "std::abort();");
  EXPECT_EQ(tune().status, 1);
  EXPECT_EQ(export_cache().status, 1);
  EXPECT_EQ(served(1000), "unsupported");
}

TEST_F(Evidence, AVariantThatRunsOutOfMemoryIsNotStoredAsFailed) {
  write_variants(R"(if (std::getenv("SHORT")) kept = new char[1L << 50]; twice(y, x, n);)");
  write("f.cpp", "inline char* volatile kept;\n" + read("f.cpp"));
  const Outcome starved = run("SHORT=1 tune spec.yaml --db results.db --json");
  EXPECT_THAT(starved.err, HasSubstr("could not try id=1"));
  EXPECT_EQ(starved.result()["best"]["id"], 2);
  tune_and_export();
  replace_in("spec.yaml", "[0, 1, 2]", "[0, 1]");
  EXPECT_EQ(run("SHORT=1 tune spec.yaml --db results.db").status, 3);
  export_cache();
  EXPECT_EQ(served(1000), "1");
}

TEST_F(Evidence, AKilledCompilerIsNotStoredAsAFailure) {
  const fs::path compiler = write("c++", R"(#!/bin/sh
case "$*" in *-shared*) [ -z "$SHORT" ] || { echo 'c++: fatal error: Killed signal terminated program cc1plus'; exit 1; } ;; esac
exec c++ "$@"
)");
  fs::permissions(compiler, fs::perms::owner_all);
  const std::string command = "CXX=" + compiler.string() + " tune spec.yaml --db results.db --json";
  EXPECT_EQ(run("SHORT=1 " + command).status, 3);
  EXPECT_EQ(run(command).counts(), (Counts{{"ok", 3}}));
}

TEST_F(Evidence, ExportKeepsOtherKernelsUnlessToldToReplaceThem) {
  tune_and_export();
  replace_in("spec.yaml", "name: f", "name: g");
  ASSERT_EQ(run("tune spec.yaml --db other.db").status, 0);
  EXPECT_EQ(run("export --db other.db -o tunings.twc --json").json()["kernels"], 2);
  EXPECT_EQ(served(1000), "1");
  EXPECT_EQ(run("export --db other.db -o tunings.twc --replace --json").json()["kernels"], 1);
}

TEST_F(Evidence, ExportDoesNotOverwriteAFileThatItCannotRead) {
  tune();
  write("tunings.twc", "<<<<<<< HEAD");
  EXPECT_THAT(export_cache().err, HasSubstr("--replace"));
  EXPECT_EQ(read("tunings.twc"), "<<<<<<< HEAD");
}

TEST_F(Evidence, ASecondSpecOfOneNameIsRefusedUnlessTheFirstHasMoved) {
  tune_and_export();
  write("copy.cpp", read("f.cpp") + "// another kernel\n");
  write("copy.yaml", read("spec.yaml"));
  replace_in("copy.yaml", "f.cpp", "copy.cpp");
  const Outcome refused = run("tune copy.yaml --db results.db");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, AllOf(HasSubstr("spec.yaml"), HasSubstr("`name: ")));
  fs::remove(path("spec.yaml"));
  EXPECT_EQ(run("tune copy.yaml --db results.db").status, 0);
}

}  // namespace
}  // namespace tunewright
