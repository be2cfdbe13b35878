// MPI jobs on the host back end.
#include <csignal>
#include <fstream>
#include <set>

#include "tests/cli/host_project.h"
#include "tests/cluster/mpirun.h"

namespace tunewright {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class Ranks : public HostProject {
 protected:
  // Variant 5 is the fastest. Variant 3 waits while there is a file `hold`.
  void SetUp() override {
    write_source(R"(wait_us(id == 5 ? 100 : 1000);
      while (std::FILE* hold = id == 3 ? std::fopen("hold", "r") : nullptr) {
        std::fclose(hold);
        std::fclose(std::fopen("reached", "w"));
        wait_us(10000);
      })");
    write_spec("{from: 0, to: 11}", "timeouts: {run_seconds: 300}");
  }

  std::unique_ptr<Process> start_and_hold(const Command& variables = {}) const {
    write("hold", "");
    std::unique_ptr<Process> job = start_program(mpirun(path()) + tuning_ranks(3, variables));
    EXPECT_TRUE(eventually([&] { return fs::exists(path("reached")); }));
    return job;
  }

  static std::string read_of(pid_t process, const char* file) {
    std::ifstream stream(fs::path("/proc") / std::to_string(process) / file);
    return {std::istreambuf_iterator<char>(stream), {}};
  }

  // The tool, and not its relay or its worker.
  pid_t process_of_rank(int rank) const {
    for (const pid_t process : processes_here()) {
      if (read_of(process, "cmdline").find("internal-rank") != std::string::npos &&
          read_of(process, "environ").find("OMPI_COMM_WORLD_RANK=" + std::to_string(rank)) !=
              std::string::npos)
        return process;
    }
    throw std::runtime_error("no such rank");
  }

  void expect_one_error(const Outcome& outcome, int status, const std::string& pattern) const {
    EXPECT_EQ(outcome.status, status) << outcome.err;
    EXPECT_THAT(outcome.err, ContainsRegex("error: " + pattern));
    EXPECT_EQ(outcome.err.find("error: "), outcome.err.rfind("error: ")) << outcome.err;
    EXPECT_TRUE(eventually([&] { return processes_here().empty(); }));
  }

  void write_program(const std::string& name, const std::string& script) const {
    fs::permissions(write(name, "#!/bin/sh\n" + script), fs::perms::owner_all);
  }
};

TEST_F(Ranks, OneRankWritesAndPrintsSoThereIsOneAnswer) {
  const std::unique_ptr<Process> job = start_and_hold();
  std::set<pid_t> writers;
  for (const pid_t process : processes_here()) {
    std::error_code gone;
    for (const fs::path& descriptor :
         fs::directory_iterator("/proc/" + std::to_string(process) + "/fd", gone)) {
      if (fs::read_symlink(descriptor, gone).filename() == "results.db") writers.insert(process);
    }
  }
  EXPECT_THAT(writers, ::testing::ElementsAre(process_of_rank(0)));
  fs::remove(path("hold"));

  const Outcome outcome = finish(*job);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out.find("\"results\""), outcome.out.rfind("\"results\""));
  EXPECT_EQ(outcome.result()["best"]["id"], 5);
  EXPECT_EQ(query("SELECT count(*) FROM decisions"), "1");
  EXPECT_EQ(query("PRAGMA integrity_check"), "ok");
  EXPECT_THAT(outcome.err, HasSubstr("2 of the 3 ranks have no device of their own"));
}

TEST_F(Ranks, ALauncherThatGivesNoSizeStillMakesOneSearch) {
  const Outcome outcome =
      run_program(mpirun(path()) + tuning_ranks(2, {"-u", "OMPI_COMM_WORLD_SIZE"}));
  EXPECT_EQ(outcome.counts(), (Counts{{"ok", 12}})) << outcome.err;
  EXPECT_EQ(query("SELECT count(*) FROM runs"), "1");
  EXPECT_THAT(run("PALS_RANKID=3 tune spec.yaml --db other.db").err,
              HasSubstr("more than 3 tasks, but MPI counts 1"));
}

TEST_F(Ranks, CompilesAreSharedOutAndNeverRepeatedByALaterRun) {
  write_program("logged", "case $* in *-MD*) echo \"$OMPI_COMM_WORLD_RANK\" >>" +
                              path("compiles").string() + "; sleep 1;; esac\nexec c++ \"$@\"");
  const Outcome outcome =
      run_program(mpirun(path()) + tuning_ranks(1, {"CXX=./logged"}) + Command{"-j1", ":"} +
                  tuning_ranks(2, {"CXX=./logged", "XDG_CACHE_HOME=elsewhere"}));
  EXPECT_EQ(outcome.counts(), (Counts{{"ok", 12}})) << outcome.err;
  const std::string compiles = read("compiles");
  EXPECT_THAT(compiles, AllOf(HasSubstr("0"), HasSubstr("1"), HasSubstr("2")));
  fs::remove_all(path("elsewhere"));
  EXPECT_EQ(run("CXX=./logged tune spec.yaml --db results.db --json").json()["reused"], 12);
  EXPECT_EQ(read("compiles"), compiles);
}

TEST_F(Ranks, ARankWithAnotherCompilerEndsTheJob) {
  write_program("other", "[ \"$1\" = --version ] && exec echo other 1.0\nsleep 1\nexec c++ \"$@\"");
  expect_one_error(run_program(mpirun(path()) + tuning_ranks(1) + Command{"-j1", ":"} +
                               tuning_ranks(1, {"CXX=./other"})),
                   3, "rank 1 on .*: it would compile with other 1.0");
}

TEST_F(Ranks, ARankThatCannotWriteItsCacheEndsTheJob) {
  expect_one_error(run_program(mpirun(path()) + tuning_ranks(1) + Command{"-j1", ":"} +
                               tuning_ranks(1, {"XDG_CACHE_HOME=f.cpp"})),
                   3, "rank 1 on .*: cannot make the compile cache");
}

TEST_F(Ranks, AMistakeInTheSpecIsToldOnce) {
  write_spec("[0]", "constrains: []");
  expect_one_error(run_program(mpirun(path()) + tuning_ranks(3)), 2, ".*constrains");
}

TEST_F(Ranks, ARankThatDiesEndsTheJobAndNothingIsLost) {
  const std::unique_ptr<Process> job = start_and_hold();
  ::kill(process_of_rank(2), SIGKILL);
  expect_one_error(finish(*job), 3, "rank 2 on .* has ended with signal 9");
  fs::remove(path("hold"));
  EXPECT_EQ(tune().json()["reused"], 3);
}

TEST_F(Ranks, ABatchSystemsSignalStopsTheJobInGoodOrder) {
  const std::unique_ptr<Process> job = start_and_hold();
  ::kill(-::getpgid(process_of_rank(0)), SIGTERM);
  EXPECT_THAT(finish(*job).err, HasSubstr("Interrupted"));
  EXPECT_FALSE(fs::exists(path("results.db-wal")));
}

TEST_F(Ranks, FullARankThatFreezesEndsTheJob) {
  const std::unique_ptr<Process> job = start_and_hold({"TUNEWRIGHT_RANK_TIMEOUT=8"});
  ::kill(process_of_rank(1), SIGSTOP);
  expect_one_error(finish(*job), 3, "rank 1 on .* has been silent for 8 s");
}

TEST_F(Ranks, WithoutALauncherNothingOfMpiIsLoadedOrStarted) {
  write("hold", "");
  const std::unique_ptr<Process> alone = start_tune();
  ASSERT_TRUE(eventually([&] { return fs::exists(path("reached")); }));
  for (const pid_t process : processes_here()) {
    EXPECT_THAT(read_of(process, "maps"), AllOf(HasSubstr("libc.so"), Not(HasSubstr("libmpi"))));
  }
}

TEST_F(Ranks, TasksThatMpiDoesNotKnowOfAreRefusedUnlessEachIsToSearchAlone) {
  const std::string words = "TMPDIR=" + path().string() +
                            " SLURM_STEP_NUM_TASKS=2 tune spec.yaml --db results.db --budget 1";
  expect_one_error(run(words), 3, "the launcher started 2 tasks, but MPI counts 1");
  EXPECT_EQ(run(words + " --no-mpi").status, 0);
}

TEST_F(Ranks, TwoMachinesShareASearchThroughANetworkAndNoFileButTheSources) {
  if (run_program({"unshare", "--net", "--uts", "--mount", "true"}).status != 0)
    GTEST_SKIP() << "this user may not make namespaces";
  write_source("wait_us(id == 5 ? 1000 : 10000);");
  write_spec("{from: 0, to: 23}", "reference: {function: twice}");
  const Outcome outcome = run_program(
      {"TMPDIR=" + path().string(),
       fs::path(TUNEWRIGHT_SOURCE_DIR) / "tests/cluster/two_machines.sh", tunewright_program(),
       "tune", "spec.yaml", "--db", "first/results.db", "--json"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.counts(), (Counts{{"ok", 24}}));
  EXPECT_EQ(outcome.result()["best"]["id"], 5);
  const Json::Value devices = outcome.json()["devices"];
  ASSERT_EQ(devices.size(), 2);
  EXPECT_EQ(devices[1]["machine"], "second");
  EXPECT_GT(devices[0]["trials"].asInt(), 0);
  EXPECT_GT(devices[1]["trials"].asInt(), 0);
}

}  // namespace
}  // namespace tunewright
