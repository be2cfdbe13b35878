#include "bench/sampling.h"

#include <gmock/gmock.h>

namespace tunewright::bench {
namespace {

using ::testing::ElementsAre;
using ::testing::StartsWith;

// Each sample takes an eighth of a second of wall time, whatever it reads.
Measurement measure_script(const std::vector<Sample>& script, SamplingLimit limit) {
  std::size_t taken = 0;
  return measure([&] { return script[taken++ % script.size()]; }, limit,
                 [&] { return static_cast<double>(taken) / 8; });
}

TEST(BenchSampling, EndsWithTheWallTimeHoweverShortTheSamples) {
  EXPECT_EQ(measure_script({{1e-6}}, {0.5, 1}).samples, 4U);
}

TEST(BenchSampling, TakesTheSamplesAskedForHoweverLong) {
  EXPECT_EQ(measure_script({{1}}, {0.01, 1}).samples, 1U);
  EXPECT_EQ(measure_script({{1}}, {0, 7}).samples, 7U);
  EXPECT_EQ(measure_script({{1}}, {0, 0}).samples, 0U);
}

TEST(BenchSampling, ReportsTheMedianAndCountsThrottledSamples) {
  const Measurement measurement = measure_script({{2}, {90, {.clock_ratio = 0.5}}, {1}}, {0, 3});
  EXPECT_EQ(measurement.seconds, 2);
  EXPECT_EQ(measurement.throttled, 1U);
}

TEST(BenchSampling, TakesTheTimeFlagsOverFromGoogleBenchmark) {
  std::vector<std::string> arguments{"bench", "--benchmark_min_time=9", "--benchmark_filter=x",
                                     "--benchmark_min_time=2s", "--benchmark_min_warmup_time=3x"};
  const SamplingPlan plan = take_sampling_flags(arguments);
  EXPECT_EQ(plan.timed.wall_seconds, 2);
  EXPECT_EQ(plan.warm_up.samples, 3U);
  EXPECT_THAT(arguments,
              ElementsAre("bench", "--benchmark_filter=x", "--benchmark_min_warmup_time=0",
                          StartsWith("--benchmark_min_time=0")));
}

}  // namespace
}  // namespace tunewright::bench
