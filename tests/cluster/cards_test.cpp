// One search on several CUDA cards. The variant itself logs where it is called.
#include <algorithm>
#include <csignal>
#include <set>
#include <sstream>

#include "tests/cluster/mpirun.h"
#include "tests/support/on_device.h"

namespace tunewright {
namespace {

constexpr int kConfigurations = 24, kBest = 5, kFaulting = 9, kHanging = 11;

// The default is 0. Only kBest is faster, so no other is called again as a finalist.
constexpr const char* kLoggingSource = R"(#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#include <cstdio>
__global__ void work(float* y, int id, long long cycles) {
  for (const long long end = clock64() + cycles; clock64() < end;) {}
  if (id == 9) *(volatile int*)8 = 0;
  *y = 1;
}
int f(float* y, int id, cudaStream_t stream) {
  static int card = -1;
  static bool alone = true;
  if (card < 0) {
    cudaGetDevice(&card);
    char lock[32];
    std::sprintf(lock, "card%d", card);
    alone = flock(open(lock, O_CREAT | O_RDWR, 0600), LOCK_EX | LOCK_NB) == 0;
  }
  std::FILE* log = std::fopen("calls", "a");
  std::fprintf(log, "%d %d %d\n", getpid(), card, id);
  std::fclose(log);
  while (id == 11 || (id == 20 && access("hold", F_OK) == 0)) usleep(10000);
  usleep(20000);
  work<<<1, 1, 0, stream>>>(y, id, id == 5 ? 20000 : id == 0 ? 40000 : 80000);
  return alone ? 0 : 1;
}
void one(float* y, int) { *y = 1; }
)";

class Cards : public OnCuda<> {
 protected:
  void SetUp() override {
    OnDevice::SetUp();
    cards_ = static_cast<int>(devices_.size());
    if (cards_ == 1) GTEST_SKIP() << "it takes two devices";
    write("f.cu", kLoggingSource);
  }

  void write_spec(const std::string& constraint, int run_seconds) const {
    write("spec.yaml", R"({name: f, backend: cuda, source: f.cu, function: f, template: [],
      parameters: {id: {from: 0, to: 23}}, reference: {function: one},
      arguments: [{name: y, type: f32, size: 1, role: out}, {name: id, type: i32, value: id}],
      constraints: [")" + constraint +
                           "\"], timeouts: {run_seconds: " + std::to_string(run_seconds) + "}}");
  }

  // By configuration, the card of each unbroken run of calls since the last look.
  std::map<int, std::vector<int>> take_visits() const {
    std::istringstream calls(read("calls"));
    fs::remove(path("calls"));
    std::map<int, int> last_id;
    std::map<int, std::vector<int>> visits;
    for (int process = 0, card = 0, id = 0; calls >> process >> card >> id;) {
      if (!last_id.contains(process) || last_id[process] != id) visits[id].push_back(card);
      last_id[process] = id;
    }
    return visits;
  }

  void expect_each_trial_once(const Outcome& outcome, const Counts& counts, int cards) const {
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.counts(), counts);
    EXPECT_EQ(outcome.result()["best"]["id"], kBest);
    std::map<int, std::vector<int>> visits = take_visits();
    std::set<int> used, confirming;
    for (const auto& [id, on] : visits) {
      used.insert(on[0]);
      if (id == 0 || id == kBest) {
        confirming.insert(on.begin() + 1, on.end());
      } else {
        EXPECT_EQ(on.size(), 1) << "id " << id;
      }
    }
    EXPECT_EQ(std::to_string(visits.size()), query("SELECT count(*) FROM trials"));
    EXPECT_EQ(used.size(), std::min(cards, cards_));
    EXPECT_EQ(confirming.size(), 1);
    fs::remove(path("results.db"));
  }

  int cards_ = 0;
};

TEST_F(Cards, AnyNumberOfRanksRunsEachTrialOnceAndNamesTheSameWinner) {
  write_spec("id not in (9, 11)", 60);
  const Counts counts{{"ok", kConfigurations - 2}};
  for (const int ranks : {1, 3, 4}) {
    expect_each_trial_once(run_program(mpirun(path()) + tuning_ranks(ranks)), counts, ranks);
  }
  expect_each_trial_once(tune("--devices all"), counts, cards_);
  expect_each_trial_once(tune("--devices 1,0"), counts, 2);
}

TEST_F(Cards, FullAVariantThatFaultsOrHangsCostsItsWorkerAndNotItsRank) {
  write_spec("true", 4);
  const Counts counts{{"ok", kConfigurations - 2}, {"crashed", 1}, {"timed_out", 1}};
  for (const int ranks : {1, 3, 4}) {
    const Outcome outcome = run_program(mpirun(path()) + tuning_ranks(ranks));
    EXPECT_EQ(trials_by("id")[std::to_string(kFaulting)], "crashed");
    EXPECT_EQ(trials_by("id")[std::to_string(kHanging)], "timed_out");
    expect_each_trial_once(outcome, counts, ranks);
  }
}

TEST_F(Cards, AKilledJobResumesWithAnotherNumberOfRanksAndRepeatsNoFinishedTrial) {
  write_spec("id != 11", 300);
  for (const auto& [before, after] : {std::pair{4, 3}, {3, 1}, {1, 4}}) {
    write("hold", "");
    write("calls", "");
    const std::unique_ptr<Process> job = start_program(mpirun(path()) + tuning_ranks(before));
    ASSERT_TRUE(eventually([&] { return read("calls").find(" 20\n") != std::string::npos; }));
    ::kill(std::stoi(read("pid")), SIGKILL);
    ASSERT_TRUE(eventually([&] { return processes_here().empty(); }));
    const std::map<std::string, std::string> finished = trials_by("id");
    EXPECT_GE(finished.size() + before, take_visits().size());

    fs::remove(path("hold"));
    const Outcome resumed = run_program(mpirun(path()) + tuning_ranks(after));
    ASSERT_EQ(resumed.status, 0) << resumed.err;
    EXPECT_EQ(resumed.json()["reused"].asUInt(), finished.size());
    EXPECT_EQ(resumed.result()["best"]["id"], kBest);
    EXPECT_EQ(trials_by("id").size(), kConfigurations - 1);
    for (const auto& [id, on] : take_visits()) {
      if (id == 0 || id == kBest) continue;
      EXPECT_EQ(on.size(), 1);
      EXPECT_FALSE(finished.contains(std::to_string(id))) << "id " << id;
    }
    fs::remove(path("results.db"));
  }
}

}  // namespace
}  // namespace tunewright
