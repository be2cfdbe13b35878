#include "tuner/device/sampler.h"

#include <limits>

#include "tests/support/scratch.h"
#include "tests/unit/scripted_device.h"
#include "tuner/judge/status.h"

namespace tunewright {
namespace {

class ScriptedDevice : public ScriptedTimer, public ::testing::Test {
 protected:
  Sample take() { return sampler.take(work, history); }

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

TEST_F(ScriptedDevice, DataThatAKernelAskedToKeepIsFlushedToo) {
  asks_to_persist = true;
  take();
  EXPECT_EQ(take().seconds, kCold);
}

TEST_F(ScriptedDevice, TheWorkDoesNotPayForWritingBackTheFlush) {
  bool met_dirty_lines = false;
  work.launch = [&] {
    met_dirty_lines |= dirty;
    launch();
  };
  take();
  EXPECT_FALSE(met_dirty_lines);
}

TEST_F(ScriptedDevice, AnIdleCardIsWarmedByWork) {
  idle = true;
  const Sample sample = take();
  EXPECT_EQ(sample.seconds, kCold);
  EXPECT_EQ(sample.conditions.clock_ratio, 1);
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

TEST_F(ScriptedDevice, AThrottledSampleIsTakenAgainAfterLightWork) {
  clocks = {1, 0.5, 0.6, 1};
  const Sample sample = take();
  EXPECT_EQ(sample.seconds, kCold);
  EXPECT_FALSE(sample.conditions.throttled());
  EXPECT_EQ(long_spins, 2);
}

TEST_F(ScriptedDevice, ACardThatStaysThrottledGivesMarkedSamplesAndIsWaitedForOnce) {
  clocks = {0.5};
  for (int i = 0; i < 3; ++i) {
    const Sample sample = take();
    EXPECT_EQ(sample.seconds, 2 * kCold);
    EXPECT_TRUE(sample.conditions.throttled());
    EXPECT_EQ(sample.conditions.clock_ratio, 0.5);
  }
  EXPECT_EQ(long_spins, 5);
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
  const Sample sample = take();
  EXPECT_EQ(sample.seconds, kCold);
  EXPECT_FALSE(sample.conditions.gate_dropped);
  EXPECT_EQ(deadlocks, 0);
}

TEST_F(ScriptedDevice, WorkThatSynchronisesLosesTheGateAndNoStallIsTimed) {
  synchronises = true;
  EXPECT_EQ(take().seconds, kCold);
  EXPECT_EQ(take().seconds, kCold);
  EXPECT_TRUE(take().conditions.gate_dropped);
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
