#include <thread>

#include "tests/robustness/logged_sweep.h"
#include "tuner/store/database.h"
#include "tuner/support/clock.h"

namespace tunewright {
namespace {

class SharedDatabase : public LoggedSweep {
 protected:
  static Trial trial_named(const std::string& key) { return {.key = key, .time_ms = 1}; }
};

TEST_F(SharedDatabase, ServesTwoRunsAndAReaderFromNothing) {
  write("other.yaml", "name: g" + read("spec.yaml").substr(read("spec.yaml").find('\n')));
  write("table.csv", "x,time_ms\n1,2\n");
  for (int round = 0; round < repetitions(2, 20); ++round) {
    forget_trials();
    const bool same_spec = round % 2 == 0;
    const Outcome outcome = shell(fmt::format(R"(set -e
      tunewright tune spec.yaml --db results.db & first=$!
      tunewright tune {} --db results.db & second=$!
      tunewright import table.csv --db results.db --kernel k --device d
      for i in 1 2 3 4 5 6; do tunewright export --db results.db -o trials.csv; sleep 0.05; done
      wait $first
      wait $second)",
                                              same_spec ? "spec.yaml" : "other.yaml"));
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(query("PRAGMA integrity_check"), "ok");
    EXPECT_EQ(std::stoi(query("SELECT count(*) FROM trials WHERE status = 'ok'")),
              1 + kTrials * (same_spec ? 1 : 2));
    EXPECT_EQ(run("export --db results.db -o out.twc --replace --json").json()["entries"],
              CallLedger::kWorkloads * (same_spec ? 1 : 2));
    EXPECT_EQ(query("PRAGMA journal_mode"), "delete");
  }
}

TEST_F(SharedDatabase, NamesAFileSystemThatHasNoLocks) {
  write("no_locks.c", R"(#include <errno.h>
      int fcntl(int file, int command, ...) { errno = ENOSYS; return -1; }
      int fcntl64(int file, int command, ...) { errno = ENOSYS; return -1; })");
  ASSERT_EQ(run_program({"cc", "-shared", "-fPIC", "no_locks.c", "-o", "no_locks.so"}).status, 0);
  write("run.json", R"({"benchmarks": [{"name": "a", "real_time": 1}]})");
  const Outcome outcome =
      run("ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=./no_locks.so track add run.json --db "
          "history.db");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.err, testing::HasSubstr("has no file locks"));
}

TEST_F(SharedDatabase, KeepsEveryCommitOfTwoWritersAcrossCheckpoints) {
  const auto write_for_a_while = [&](const std::string& name, int& written) {
    Database database(path("results.db"), Database::Mode::create);
    const std::int64_t run = database.add_run({});
    for (const double end = now_seconds() + 2.5; now_seconds() < end; ++written) {
      database.put_trial(run, trial_named(name + std::to_string(written)));
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  };
  int first = 0, second = 0;
  {
    const std::jthread other([&] { write_for_a_while("a", first); });
    write_for_a_while("b", second);
  }
  EXPECT_EQ(query("PRAGMA integrity_check"), "ok");
  EXPECT_EQ(std::stoi(query("SELECT count(*) FROM trials")), first + second);
}

TEST_F(SharedDatabase, HasItsTrialsInItsOwnFileAfterASecondWhicheverThreadWrote) {
  Database database(path("live.db"), Database::Mode::create);
  const std::int64_t run = database.add_run({});
  std::jthread([&] { database.put_trial(run, trial_named("a")); }).join();
  std::this_thread::sleep_for(std::chrono::milliseconds(1100));
  std::jthread([&] { database.put_trial(run, trial_named("b")); }).join();
  ASSERT_EQ(run_program({"cp", "live.db", "results.db"}).status, 0);
  EXPECT_EQ(query("SELECT count(*) FROM trials"), "2");
}

}  // namespace
}  // namespace tunewright
