// An installed tool tunes, benchmarks and tracks an example, for which nobody writes any C++.
#include <fmt/format.h>

#include "tests/production/gpu_consumer.h"

namespace tunewright {
namespace {

template <class Base>
class TenNights : public Base {
 protected:
  // Ten nights pass. Then `slowdown` is put before `place` in the source, and must be named.
  void track(const std::string& example, const std::string& source, const Command& workload,
             const std::string& place, const std::string& slowdown, const std::string& entry) {
    this->install();
    this->copy_example(example);
    const std::string spec = "app/" + fs::path(source).stem().string() + ".yaml";
    this->tune_and_export(spec, workload + Command{"--budget", "2"});
    const auto night = [&](int day) {
      return this->run_program(
          Command{"XDG_CACHE_HOME=" + this->path("cache").string(), this->tool_, "nightly", spec,
                  "--cache=app/tunings.twc", "--db=history.db", "--repetitions=2",
                  "--threshold=200", "--filter=default|tuned", "--benchmark_min_time=3x",
                  fmt::format("--commit=c{}", day), fmt::format("--date=2026-01-{:02}", day)} +
          workload);
    };
    for (int day = 1; day <= 10; ++day) ASSERT_EQ(night(day).status, 0) << day;
    this->replace_in("app/" + source, place, slowdown + place);
    int day = 11;
    while (day < 16 && night(day).status == 0) ++day;
    EXPECT_LT(day, 16);
    EXPECT_THAT(this->read("nightly/summary.md"),
                ::testing::AllOf(::testing::HasSubstr(entry), ::testing::HasSubstr("c10..c11")));
  }
};

using HostNights = TenNights<Consumer>;
using CudaNights = TenNights<GpuConsumer>;

TEST_F(HostNights, FullAPlantedSlowdownIsNamed) {
  track("transpose_c", "transpose.h", {"--workload", "n=256"}, "  for (int64_t top",
        "for (volatile int round = 0; round < 30; round = round + 1)",
        "tiled_transpose/n:256/default");
}

TEST_F(CudaNights, FullAPlantedSlowdownIsNamed) {
  track("scale_add", "scale_add.cu", {"--workload", "T=f32", "--workload", "n=16384"},
        "  const long long first", "for (volatile int wait = 0; wait < 2000; wait = wait + 1) {}",
        "scale_add/f32/n:16384/default");
}

}  // namespace
}  // namespace tunewright
