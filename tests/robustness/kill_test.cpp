#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <functional>
#include <random>

#include "tests/robustness/logged_sweep.h"
#include "tuner/support/clock.h"

namespace tunewright {
namespace {

class Kill : public LoggedSweep {
 protected:
  // Whatever outlives the tuner then becomes a child of this process.
  Kill() { ::prctl(PR_SET_CHILD_SUBREAPER, 1); }
  ~Kill() override { ::prctl(PR_SET_CHILD_SUBREAPER, 0); }

  // Takes a sweep from nothing to its export, and kills it in each phase on the way.
  void kill_throughout() {
    forget_trials();
    fs::remove_all(path("cache"));
    kill_tune("starting", 0.01, [] { return true; });
    kill_tune("creating the database", 0.005, [&] { return fs::exists(path("results.db")); });
    kill_tune("compiling", 0.2, [&] {
      std::error_code missing;
      return !fs::is_empty(path("cache/tunewright/scratch"), missing) && !missing;
    });
    for (int i = 0; i < CallLedger::kWorkloads; ++i) {
      kill_tune("timing", 0.02, [&] { return is_calling(false); });
      kill_tune("confirming", 0.01, [&] { return is_calling(true); });
    }
    expect_to_finish();
    for (const char* output : {"tunings.twc", "trials.csv"}) kill_export(output);
  }

  int kills() const {
    int total = 0;
    for (const auto& [phase, count] : kills_) total += count;
    return total;
  }

  // By phase. One that came after the command's end does not count.
  std::map<std::string, int> kills_;

 private:
  static constexpr double kPatienceSeconds = 120;

  double random_up_to(double most) { return std::uniform_real_distribution(0.0, most)(random_); }

  bool is_calling(bool to_confirm) const {
    const std::string calls = read("calls");
    CallLedger so_far = ledger();
    so_far.add(calls);
    return !calls.empty() && so_far.is_confirming == to_confirm;
  }

  // At a random moment, up to `spread` seconds after the phase has begun.
  void kill_tune(const std::string& phase, double spread, const std::function<bool()>& has_begun) {
    SCOPED_TRACE(phase);
    write("pid", "");
    const std::unique_ptr<Process> process = start_tune();
    for (const double end = now_seconds() + kPatienceSeconds;
         read("pid").empty() || !has_begun();) {
      ASSERT_LT(now_seconds(), end);
      if (process->wait(0.001)) break;
    }
    ::usleep(static_cast<unsigned>(random_up_to(spread) * 1e6));
    if (!process->wait(0)) ::kill(std::stoi(read("pid")), SIGKILL);
    const Exit exit = process->wait(kPatienceSeconds).value();
    EXPECT_TRUE(exit.signal == SIGKILL || exit.succeeded()) << process->take_log();
    kills_[phase] += exit.signal == SIGKILL ? 1 : 0;
    expect_no_process_left();
    expect_nothing_lost_or_repeated();
  }

  static void expect_no_process_left() {
    for (const double end = now_seconds() + kPatienceSeconds;
         ::waitpid(-1, nullptr, WNOHANG) >= 0;) {
      ASSERT_LT(now_seconds(), end) << "a process has outlived the tuner";
      ::usleep(500);
    }
  }

  void kill_export(const std::string& output) {
    const std::string command = "tunewright export --db results.db --replace -o " + output;
    const double started = now_seconds();
    ASSERT_EQ(shell(command).status, 0);
    const double moment = random_up_to(now_seconds() - started);
    const std::string whole = read(output);
    write(output, "the last export");
    const int status =
        shell(fmt::format("timeout --foreground -s KILL {:.4f} {}", moment + 1e-4, command)).status;
    kills_["exporting"] += status == 128 + SIGKILL ? 1 : 0;
    EXPECT_THAT(read(output), ::testing::AnyOf("the last export", whole));
    expect_nothing_lost_or_repeated();
    EXPECT_EQ(shell(command).status, 0);
    EXPECT_EQ(read(output), whole);
  }

  std::mt19937 random_{std::random_device()()};
};

TEST_F(Kill, InAnyPhaseLosesAndRepeatsNothing) {
  kill_throughout();
  EXPECT_GT(kills(), 0);
}

TEST_F(Kill, FullTwoHundredTimes) {
  while (kills() < 200 && !HasFailure()) kill_throughout();
  for (const auto& [phase, count] : kills_) {
    EXPECT_GT(count, 0) << phase;
    fmt::print("{}: {} kills\n", phase, count);
  }
}

TEST(CallLedger, TellsARepeatedTrialFromAnUnfinishedOrAConfirmedOne) {
  CallLedger ledger;
  ledger.add("1 1\n1 1\n1 2\n1 3");
  EXPECT_EQ(ledger.finished, (std::set<CallLedger::Trial>{{1, 1}}));
  ledger.add("1 2\n1 1\n1 3\n1 4\n1 5\n1 6\n1 2\n1 3\n");
  EXPECT_EQ(ledger.repeated, (std::set<CallLedger::Trial>{{1, 1}}));
  EXPECT_TRUE(ledger.is_confirming);
}

}  // namespace
}  // namespace tunewright
