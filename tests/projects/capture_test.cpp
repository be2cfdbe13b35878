// Tuning on what a program really passes.
#include "tests/projects/kernel_project.h"

namespace tunewright {
namespace {

class RealInputs : public KernelProject {
 protected:
  // Variant 1 waits less on inputs that are mostly zero, and longer on all others.
  void SetUp() override {
    write_kernel(R"(#include <chrono>
      template <int v> void k(float* y, const float* x, int n, float gain) {
        int zeros = 0;
        for (int i = 0; i < n; ++i) y[i] = gain * x[i], zeros += x[i] == 0;
        const int wait = v == 0 ? 300 : 2 * zeros > n && gain == 7 ? 50 : 900;
        const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(wait);
        while (std::chrono::steady_clock::now() < end) {}
      })",
                 std::string(kYXN) + "  - {name: gain, type: f32, value: 2}");
    write("main.cpp", R"(#include <cerrno>
      #include <cstdio>
      #include <vector>
      #include "tunings.hpp"
      int main(int count, char** words) {
        for (int i = 1; i < count; ++i) {
          std::vector<float> x(std::atoi(words[i])), y(x.size());
          x[0] = static_cast<float>(i);
          errno = 0;
          const int status = tunewright::tunings::k::launch(y.data(), x.data(), static_cast<int>(x.size()), 7).status;
          std::printf("%d:%g ", status + (i > 1 ? errno : 0), y[0]);
        }
      })");
    build_program();
  }

  std::size_t calls_saved() const {
    return std::distance(fs::directory_iterator(path("saved")), {});
  }
};

TEST_F(RealInputs, CapturedInputsChooseAnotherWinnerWhichServesNearbySizes) {
  EXPECT_EQ(must({"TUNEWRIGHT_CAPTURE=saved", "./program", "100", "100"}), "0:7 0:14 ");
  EXPECT_EQ(calls_saved(), 1);
  EXPECT_EQ(tune().result()["best"]["v"], 0);
  const Outcome tuned = tune("--captured saved");
  EXPECT_EQ(tuned.result()["best"]["v"], 1) << tuned.err;
  ASSERT_EQ(run("export --db results.db -o t.twc").status, 0);
  EXPECT_EQ(run("cache query t.twc k n=120 --json").json()["parameters"]["v"], 1);
  EXPECT_THAT(run("bench spec.yaml --captured saved --cache t.twc --benchmark_min_time=1x").out,
              mentions("k/n:100/captured/tuned", "match=exact v=1"));
}

TEST_F(RealInputs, AWinnerThatIsRightOnlyOnThemIsRejected) {
  must({"TUNEWRIGHT_CAPTURE=saved", "./program", "100"});
  replace_in("k.cpp", "gain * x[i]", "(v == 1 && x[i] < 0 ? 0 : gain * x[i])");
  const Outcome tuned = tune("--captured saved");
  EXPECT_EQ(tuned.result()["best"]["v"], 0);
  EXPECT_THAT(tuned.err, mentions("on the spec's own inputs"));
}

TEST_F(RealInputs, WhereTheSpecsOwnAreInvalidOnlyTheCapturedWorkloadIsServed) {
  must({"TUNEWRIGHT_CAPTURE=saved", "./program", "100"});
  replace_in("k.cpp", "int zeros = 0;",
             "int zeros = 0; for (int i = 0; i < n; ++i) if (x[i] < 0) __builtin_trap();");
  const Outcome tuned = tune("--captured saved");
  EXPECT_EQ(tuned.result()["best"]["v"], 1) << tuned.err;
  ASSERT_EQ(run("export --db results.db -o t.twc").status, 0);
  EXPECT_EQ(run("cache query t.twc k n=120 --json").json()["match"], "none");
}

TEST_F(RealInputs, CaptureIsBoundedAndNeverStopsTheProgram) {
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(must({"TUNEWRIGHT_CAPTURE=saved", "TUNEWRIGHT_CAPTURE_MIB=1", "./program", "200000",
                    "200001", "10"}),
              "0:7 0:14 0:21 ");
    EXPECT_EQ(calls_saved(), 3);
  }
  std::uintmax_t bytes = 0;
  for (const auto& item : fs::recursive_directory_iterator(path("saved"))) {
    bytes += item.is_regular_file() ? item.file_size() : 0;
    EXPECT_EQ(item.status().permissions() & (fs::perms::group_all | fs::perms::others_all),
              fs::perms::none);
  }
  EXPECT_LT(bytes, 1 << 20);
  EXPECT_THAT(run("tune spec.yaml --captured saved --dry-run").err,
              mentions("n=200001 was called, but did not fit"));
  EXPECT_EQ(must({"TUNEWRIGHT_CAPTURE=/dev/null/no", "./program", "5", "6"}), "0:7 0:14 ");
  EXPECT_EQ(must({"TUNEWRIGHT_CAPTURE=limited", "sh", "-c", "ulimit -f 50 && ./program 100000"}),
            "0:7 ");
  EXPECT_THAT(tune("--captured limited").err, mentions("no saved call of 'k'"));
}

TEST_F(RealInputs, ALogGivesTheMostUsedWorkloadsFirst) {
  must({"TUNEWRIGHT_LOOKUP_LOG=log", "./program", "10", "30", "20", "30", "20", "30"});
  const Outcome tuned = tune("--workloads-from log --top 2 --budget 1");
  ASSERT_EQ(tuned.json()["results"].size(), 2) << tuned.err;
  EXPECT_EQ(tuned.result(0)["workload"]["n"], 30);
  EXPECT_EQ(tuned.result(1)["workload"]["n"], 20);
  replace_in("spec.yaml", "name: k", "name: other");
  EXPECT_THAT(tune("--workloads-from log").err, mentions("no look-up of 'other'"));
}

}  // namespace
}  // namespace tunewright
