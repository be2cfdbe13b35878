// What no emulator and few real cards will do on demand.
#include "tuner/timing/sampler.h"

#include <deque>
#include <limits>

#include "tests/support/scratch.h"
#include "tuner/judge/status.h"

namespace tunewright {
namespace {

constexpr double kCold = 10, kWarm = 2, kStalled = 1000;

// A device with a cache, a clock that follows a script, and modules that load on first use.
class ScriptedDevice : public Timer, public ::testing::Test {
 protected:
  std::size_t cache_bytes() const override { return l2_bytes; }
  void flush_cache(std::size_t bytes) override { cached = cached && bytes < l2_bytes; }
  void pause(double /*seconds*/) override { ++pauses; }

  void start(bool with_gate) override {
    gated = with_gate;
    reading = {};
  }

  Reading stop() override {
    gated = false;
    reading.clock_ratio = clocks.front();
    reading.seconds /= clocks.front();
    if (clocks.size() > 1) clocks.pop_front();
    return reading;
  }

  void launch() {
    // Loading a module, like synchronising, waits for a device that waits for the gate.
    if (gated && (!loaded || synchronises)) {
      ++deadlocks;
      reading = {kStalled, 1, true};
    }
    reading.seconds += cached ? kWarm : kCold;
    loaded = cached = true;
  }

  Sample take() { return sampler.take(work, history); }

  std::size_t l2_bytes = std::size_t{50} << 20;
  std::deque<double> clocks{1};
  bool cached = false, gated = false, loaded = false, synchronises = false;
  int pauses = 0, deadlocks = 0;
  Reading reading;
  Work work{.launch = [this] { launch(); }};
  WorkHistory history;
  Sampler sampler{*this};
};

TEST_F(ScriptedDevice, EverySampleIsColdHoweverLargeTheCache) {
  for (const std::size_t megabytes : {4, 50, 1024}) {
    l2_bytes = megabytes << 20;
    EXPECT_EQ(take().seconds, kCold);
    EXPECT_EQ(take().seconds, kCold);
  }
}

TEST_F(ScriptedDevice, AWarmSampleIsWarmFromTheFirst) {
  work.cold = false;
  EXPECT_EQ(take().seconds, kWarm);
}

TEST_F(ScriptedDevice, RestoringIsNeitherTimedNorLeftInTheCache) {
  work.restore = [&] {
    cached = true;
    reading.seconds += kStalled;
  };
  EXPECT_EQ(take().seconds, kCold);
}

TEST_F(ScriptedDevice, AThrottledSampleIsTakenAgainAfterAPause) {
  clocks = {1, 0.5, 0.6, 1};
  const Sample sample = take();
  EXPECT_EQ(sample.seconds, kCold);
  EXPECT_FALSE(sample.throttled);
  EXPECT_EQ(pauses, 2);
}

TEST_F(ScriptedDevice, ACardThatStaysThrottledGivesMarkedSamplesAndIsWaitedForOnce) {
  clocks = {0.5};
  for (int i = 0; i < 3; ++i) {
    const Sample sample = take();
    EXPECT_EQ(sample.seconds, 2 * kCold);
    EXPECT_TRUE(sample.throttled);
  }
  EXPECT_EQ(pauses, 5);
}

TEST_F(ScriptedDevice, OnceTheClockIsBackThrottlingIsNoticedAgain) {
  clocks = {0.5};
  take();
  clocks = {1, 0.5, 1};
  take();
  EXPECT_EQ(take().seconds, kCold);
}

TEST_F(ScriptedDevice, ANanIsAFailureAndNeverATime) {
  work.launch = [&] { reading.seconds = std::numeric_limits<double>::quiet_NaN(); };
  EXPECT_THROW(take(), VariantFailure);
}

TEST_F(ScriptedDevice, TheFirstLaunchLoadsItsModuleWithoutTheGate) {
  EXPECT_EQ(take().seconds, kCold);
  EXPECT_EQ(deadlocks, 0);
}

TEST_F(ScriptedDevice, WorkThatSynchronisesLosesTheGateAndNoStallIsTimed) {
  synchronises = true;
  EXPECT_EQ(take().seconds, kCold);
  EXPECT_EQ(take().seconds, kCold);
  EXPECT_EQ(deadlocks, 2);
}

TEST_F(ScriptedDevice, ARefusedLaunchStillOpensTheGate) {
  take();
  work.launch = [] { throw VariantFailure(Status::launch_failed, "refused"); };
  EXPECT_THROW(take(), VariantFailure);
  EXPECT_FALSE(gated);
}

}  // namespace
}  // namespace tunewright
