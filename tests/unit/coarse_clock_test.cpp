// Events that advance in steps, as those of most NVIDIA cards do.
#include "tests/support/context.h"
#include "tests/support/scratch.h"
#include "tests/unit/scripted_device.h"
#include "tuner/device/backend.h"
#include "tuner/device/sampler.h"
#include "tuner/judge/stopping.h"
#include "tuner/support/errors.h"

namespace tunewright {
namespace {

constexpr double kCoarseTick = 1.024e-6;

class CoarseClock : public ::testing::Test {
 protected:
  void use_clock(double tick, double start_jitter = 0) {
    device_.tick = tick;
    device_.start_jitter = start_jitter;
    sampler_.emplace(device_);
  }

  double sample_of(double seconds) {
    WorkHistory history{.warmed_up = true};
    return sampler_->take({.launch = [&] { device_.launch_lasting(seconds); }}, history).seconds;
  }

  // The incumbents' times cover one tick, around 4.5 us.
  int wins_among(int duels, double challengers_share) {
    int wins = 0;
    for (int duel = 0; duel < duels; ++duel) {
      const double seconds = 4.5e-6 + kCoarseTick * (duel / static_cast<double>(duels) - 0.5);
      std::vector<double> challenger, incumbent;
      Verdict verdict = Verdict::undecided;
      while (verdict == Verdict::undecided) {
        challenger.push_back(sample_of(seconds * challengers_share));
        incumbent.push_back(sample_of(seconds));
        verdict = judge_duel(challenger, incumbent, test_context().backend("cuda").margin, 0);
      }
      wins += verdict == Verdict::beaten ? 1 : 0;
    }
    return wins;
  }

  ScriptedTimer device_;
  std::optional<Sampler> sampler_;
};

TEST_F(CoarseClock, ItsTickIsFound) {
  for (const double tick : {32e-9, 0.5e-6, kCoarseTick}) {
    device_.tick = tick;
    EXPECT_NEAR(device_.tick_seconds(), tick, 1e-12);
  }
}

// With a jitter of a whole tick, where work starts is left to chance.
TEST_F(CoarseClock, AGainOfFivePercentOnAShortKernelWins) {
  for (const double jitter : {0.0, kCoarseTick}) {
    use_clock(kCoarseTick, jitter);
    const int wins = wins_among(200, 0.95);
    RecordProperty(jitter == 0 ? "wins_of_200" : "wins_of_200_with_jitter", wins);
    EXPECT_GE(wins, 196);
  }
}

TEST_F(CoarseClock, AnEqualKernelNeverWins) {
  for (const double jitter : {0.0, kCoarseTick}) {
    use_clock(kCoarseTick, jitter);
    EXPECT_EQ(wins_among(500, 1), 0);
  }
}

TEST_F(CoarseClock, WorkShorterThanATickGetsItsTrueTime) {
  use_clock(kCoarseTick);
  EXPECT_NEAR(sample_of(0.6e-6), 0.6e-6, 0.05e-6);
}

TEST_F(CoarseClock, OnlyWorkOfFewTicksIsRepeated) {
  const auto readings_for = [&](double tick, double seconds) {
    use_clock(tick);
    device_.readings = 0;
    sample_of(seconds);
    return device_.readings;
  };
  EXPECT_EQ(readings_for(kCoarseTick, 1e-3), 1);
  EXPECT_LE(readings_for(32e-9, 4.5e-6), 2);
  EXPECT_GE(readings_for(kCoarseTick, 4.5e-6), 50);
}

TEST_F(CoarseClock, OneThatReadsZeroIsTheMachinesErrorAndNeverATime) {
  use_clock(1);
  EXPECT_THROW(sample_of(4.5e-6), EnvironmentError);
  EXPECT_THAT(error_of([&] { sample_of(4.5e-6); }), ::testing::HasSubstr("read zero for 64 of 64"));
}

TEST_F(CoarseClock, OneThatIsCoarserThanItSeemedStillGivesAMean) {
  use_clock(1e-9);
  device_.tick = device_.start_jitter = 1e-3;
  // The first reading of zero shows it.
  for (int i = 0; i < 10; ++i) sample_of(0.5e-3);
  for (int i = 0; i < 10; ++i) EXPECT_NEAR(sample_of(0.5e-3), 0.5e-3, 0.2e-3);
}

}  // namespace
}  // namespace tunewright
