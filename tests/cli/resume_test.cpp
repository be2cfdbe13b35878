#include <csignal>

#include "tests/cli/host_project.h"

namespace tunewright {
namespace {

class Resume : public HostProject {
 protected:
  int stop(Process& process, int signal) const {
    ::kill(std::stoi(read("pid")), signal);
    EXPECT_TRUE(eventually([&] { return processes_here().empty(); }));
    const Exit exit = process.wait(60).value();
    return exit.signal != 0 ? -exit.signal : exit.code;
  }

  // Stops a sweep of six while it is in the fourth, which hangs until then.
  void expect_to_resume_after(int signal, int status) const {
    write_source(R"(if (id == 3 && !std::fopen("reached", "r")) {
      std::fclose(std::fopen("reached", "w"));
      for (;;) wait_us(1000);
    })");
    write_spec("{from: 0, to: 5}", "timeouts: {run_seconds: 300}");
    const std::unique_ptr<Process> process = start_tune();
    ASSERT_TRUE(eventually([&] { return fs::exists(path("reached")); }));
    EXPECT_EQ(stop(*process, signal), status);
    const Outcome resumed = tune();
    EXPECT_EQ(resumed.json()["reused"], 3);
    EXPECT_EQ(resumed.counts(), (Counts{{"ok", 3}}));
  }

  void write_simple(const std::string& more = {}) const {
    write("scale.h", "// nothing yet\n");
    write_source("#include \"scale.h\"");
    write_spec("[0, 1, 2]", more);
  }

  int reused() const { return tune().json()["reused"].asInt(); }
};

TEST_F(Resume, CtrlCLosesNoFinishedTrial) { expect_to_resume_after(SIGINT, 130); }

TEST_F(Resume, KillLosesNoFinishedTrialAndLeavesNoWorker) {
  expect_to_resume_after(SIGKILL, -SIGKILL);
}

TEST_F(Resume, TimeInWhichTheJobIsSuspendedIsNoHang) {
  write_source(R"(if (!std::fopen("reached", "r")) {
      std::fclose(std::fopen("reached", "w"));
      while (!std::fopen("resumed", "r")) wait_us(1000);
      wait_us(200000);
    })");
  write_spec("[0]", "timeouts: {run_seconds: 2}");
  const std::unique_ptr<Process> process = start_tune();
  ASSERT_TRUE(eventually([&] { return fs::exists(path("reached")); }));
  for (const pid_t member : processes_here()) ::kill(member, SIGSTOP);
  process->wait(2.5);
  write("resumed", "");
  for (const pid_t member : processes_here()) ::kill(member, SIGCONT);
  EXPECT_EQ(finish(*process).counts(), (Counts{{"ok", 1}}));
}

TEST_F(Resume, CompilersAndTheirChildrenDieWithTheTuner) {
  write_simple();
  write("slow", "#!/bin/sh\n[ \"$1\" = --version ] && exec echo 1\ntouch " +
                    path("reached").string() + "\nsleep 500 & wait\n");
  fs::permissions(path("slow"), fs::perms::owner_all);
  const std::unique_ptr<Process> process = start_tune({"CXX=./slow"});
  ASSERT_TRUE(eventually([&] { return fs::exists(path("reached")); }));
  EXPECT_EQ(stop(*process, SIGKILL), -SIGKILL);
}

TEST_F(Resume, StoredTrialsCountTowardsALargerBudgetUnderAnySeed) {
  write_source("");
  write_spec("{from: 0, to: 99}");
  EXPECT_EQ(tune("--budget 4 --seed 1").counts(), (Counts{{"ok", 4}}));
  const Outcome more = tune("--budget 7 --seed 2");
  EXPECT_EQ(more.json()["reused"], 4);
  EXPECT_EQ(more.counts(), (Counts{{"ok", 3}}));
}

TEST_F(Resume, ATrialIsRepeatedWhenAnythingThatShapedItChanges) {
  write_simple();
  tune();
  EXPECT_EQ(reused(), 3);
  write("scale.h", "// an edit\n");
  EXPECT_EQ(reused(), 0);
  for (const char* change :
       {"flags: [-O1]", "reference: {function: twice}", "measure: {cache: warm}"}) {
    write_simple(change);
    EXPECT_EQ(reused(), 0) << change;
  }
  EXPECT_EQ(query("SELECT cold_cache FROM trials ORDER BY id DESC"), "0");
  write_simple("# a comment\nmetrics: {bytes: 8 * n}");
  EXPECT_EQ(reused(), 3);
}

TEST_F(Resume, TrialsOutliveADamagedOrDeletedCompileCache) {
  write_simple();
  tune();
  for (const char* part : {"objects", "builds", "inputs"}) {
    for (const auto& file : fs::directory_iterator(path("cache/tunewright") / part)) {
      fs::resize_file(file, file.file_size() / 2);
    }
    const Outcome outcome = tune(std::string("--workload n=1000,") + std::to_string(part[0]));
    EXPECT_EQ(outcome.counts(), (Counts{{"ok", 3}})) << outcome.err;
  }
  fs::remove_all(path("cache"));
  EXPECT_EQ(reused(), 3);
}

TEST_F(Resume, ALongerDeadlineRetriesOnlyWhatTimedOut) {
  write_source(
      "static bool first = true;\nif (id == 1 && first) wait_us(3000000);\nfirst = false;");
  write_spec("[0, 1]", "timeouts: {run_seconds: 1}");
  EXPECT_EQ(tune().counts(), (Counts{{"ok", 1}, {"timed_out", 1}}));
  write_spec("[0, 1]", "timeouts: {run_seconds: 60}");
  EXPECT_EQ(tune().counts(), (Counts{{"ok", 1}}));
}

TEST_F(Resume, OneCompileServesEverySizeAndNeverOverlapsASample) {
  write("counting",
        "#!/bin/sh\ncd_to=" + path().string() +
            "\ncase \"$*\" in *-c*) echo >>$cd_to/compiles;; esac\n"
            "touch $cd_to/busy/$$; c++ \"$@\"; status=$?; rm $cd_to/busy/$$; exit $status\n");
  fs::permissions(path("counting"), fs::perms::owner_all);
  fs::create_directory(path("busy"));
  write("f.cpp",
        "#include <unistd.h>\n#include <sys/stat.h>\n"
        "template <int> int f(float* y, float* x, long n) { if (n) *y = *x; return rmdir(\"busy\") "
        "|| "
        "mkdir(\"busy\", 0700); }");
  write_spec("{from: 0, to: 39}", "", "{n: [10, 20]}");
  const Outcome outcome = run("CXX=./counting tune spec.yaml --db results.db --json --jobs 1");
  EXPECT_EQ(outcome.counts(), (Counts{{"ok", 80}})) << outcome.err;
  EXPECT_EQ(read("compiles"), "\n\n");
}

TEST_F(Resume, ARerunWithNoTimeKeepsTheWinner) {
  write_source("wait_us(id == 5 ? 0 : 2000);");
  write_spec("{from: 0, to: 5}");
  tune();
  const Outcome hurried = tune("--time-limit 0.001");
  EXPECT_EQ(hurried.json()["reused"], 6);
  EXPECT_EQ(hurried.result()["best"]["id"], 5);
}

TEST_F(Resume, ATimeLimitEndsTheSearchAndStillGivesAnAnswer) {
  write_source("");
  write_spec("{from: 0, to: 999999}");
  const Outcome outcome = tune("--time-limit 2");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(outcome.result()["best_ms"].isDouble());
}

}  // namespace
}  // namespace tunewright
