#include "kernels/shared_memory/launch.h"

#include <cstddef>
#include <latch>
#include <stdexcept>
#include <string>
#include <thread>

#include "kernels/shared_memory/auto_block.h"
#include "kernels/shared_memory/occupancy_callback.h"
#include "tests/kernels/gpu_test.cuh"
#include "tests/kernels/shared_memory/variants.h"

namespace tunewright::test {
namespace {

constexpr int limit_without_opt_in = 48 * 1024;

::testing::AssertionResult refusal_mentions(const std::string& text) {
  if (last_launch_refusal().find(text) != std::string::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "the refusal is: " << last_launch_refusal();
}

class SharedLaunch : public GpuTest {
 protected:
  static int max_dynamic_bytes() {
    int bytes = 0;
    EXPECT_CUDA(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
    return bytes - probe_static_bytes;
  }

  static void expect_to_run(ProbeKernel kernel, int block, int bytes) {
    const DeviceBuffer<int> seen(1);
    ASSERT_CUDA(launch_with_shared_memory(kernel, 1, block, bytes, nullptr, seen.data()))
        << last_launch_refusal();
    EXPECT_EQ(seen.download()[0], bytes);
  }
};

TEST_F(SharedLaunch, OptsInWhenOnlyStaticUseTakesItPast48KiB) {
  expect_to_run(probe_kernel_for_first_opt_in(), 32, limit_without_opt_in - 16);
}

TEST_F(SharedLaunch, GrantsAnythingUpToTheDeviceLimit) {
  for (const int bytes : {0, max_dynamic_bytes(), 100}) expect_to_run(probe_kernel(), 64, bytes);
}

TEST_F(SharedLaunch, ExplainsOneByteTooManyAndLeavesNoErrorBehind) {
  const int most = max_dynamic_bytes();
  ASSERT_EQ(launch_with_shared_memory(probe_kernel(), 1, 32, most + 1, nullptr, nullptr),
            cudaErrorInvalidValue);
  EXPECT_TRUE(refusal_mentions("needs " + std::to_string(most + 1) + " bytes of dynamic"));
  EXPECT_TRUE(refusal_mentions("4096 of static"));
  EXPECT_TRUE(refusal_mentions("at most " + std::to_string(most)));
  EXPECT_CUDA(cudaGetLastError());
}

TEST_F(SharedLaunch, ExplainsABlockBeyondTheLaunchBounds) {
  ASSERT_EQ(launch_with_shared_memory(probe_kernel(), 1, 1024, 0, nullptr, nullptr),
            cudaErrorInvalidConfiguration);
  EXPECT_TRUE(refusal_mentions("1 to 512 threads, not 1024"));
}

using AutoBlock = SharedLaunch;

TEST_F(AutoBlock, StaysWithinTheLaunchBounds) {
  int block = 0;
  ASSERT_CUDA(choose_block_size(probe_kernel(), [](int) { return 0; }, block));
  EXPECT_LE(block, probe_max_threads);
  expect_to_run(probe_kernel(), block, 0);
}

TEST_F(AutoBlock, FindsTheOnlySizeThatFitsEvenPast48KiB) {
  const int bytes = max_dynamic_bytes();
  const auto shared_bytes = [bytes](int block) { return block == 96 ? bytes : 2 * bytes; };
  int block = 0;
  ASSERT_CUDA(choose_block_size(probe_kernel_for_first_auto_block(), shared_bytes, block));
  EXPECT_EQ(block, 96);
  expect_to_run(probe_kernel_for_first_auto_block(), block, bytes);
}

TEST_F(AutoBlock, ExplainsThatEvenOneWarpDoesNotFit) {
  const auto shared_bytes = [](int block) { return block * std::size_t{1'000'000'000}; };
  int block = 0;
  ASSERT_EQ(choose_block_size(probe_kernel(), shared_bytes, block), cudaErrorInvalidValue);
  EXPECT_TRUE(refusal_mentions("a block of 32 threads needs 32000000000 bytes"));
}

TEST(OccupancyCallback, ScopesNest) {
  const OccupancyCallback outer([](int block) { return 2 * block; });
  {
    const OccupancyCallback inner([](int block) { return 3 * block; });
    EXPECT_EQ(inner.get()(32), 96U);
  }
  EXPECT_EQ(outer.get()(32), 64U);
}

TEST(OccupancyCallback, ThreadsKeepTheirOwn) {
  const OccupancyCallback here([](int) { return 1; });
  std::latch entered(1);
  std::latch checked(1);
  const std::jthread other([&] {
    const OccupancyCallback there([](int) { return 2; });
    entered.count_down();
    checked.wait();
    EXPECT_EQ(there.get()(32), 2U);
  });
  entered.wait();
  EXPECT_EQ(here.get()(32), 1U);
  checked.count_down();
}

TEST(OccupancyCallback, HoldsAnExceptionUntilTheDriverHasReturned) {
  const OccupancyCallback callback([](int) -> std::size_t { throw std::range_error("too big"); });
  EXPECT_NO_THROW(callback.rethrow_if_failed());
  EXPECT_EQ(callback.get()(32), OccupancyCallback::never_fits);
  EXPECT_THROW(callback.rethrow_if_failed(), std::range_error);
}

}  // namespace
}  // namespace tunewright::test
