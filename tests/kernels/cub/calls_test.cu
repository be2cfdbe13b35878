// The calls that the specs do not time, and how all of them take their temporary storage.
#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <vector>

#include "kernels/cub/merge_sort.cuh"
#include "kernels/cub/reduce.cuh"
#include "kernels/cub/reduce_by_key.cuh"
#include "kernels/cub/scan.cuh"
#include "kernels/cub/select.cuh"

namespace tunewright {
namespace {

constexpr int kCount = 5001;

using SmallTiles = Lookback<64, 3, true, false, Backoff::fixed_delay, 64, 300>;

struct Winner {
  static constexpr int threads = 32, items = 1, delay = 0, l2_latency = 300;
  static constexpr bool transposes = false, caches_loads = false;
  static constexpr std::string_view backoff = "no_delay";
};

// As in a generated header.
struct TunedForSmallSizes {
  struct Workload {
    int n;
  };
  static constexpr std::size_t kCompiledAxes = 0;
  template <class Function>
  static void dispatch(Workload workload, Function function) {
    if (workload.n < kCount) function(Winner{});
  }
};

class CubCalls : public ::testing::Test {
 protected:
  void SetUp() override {
    int devices = 0;
    if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0)
      GTEST_SKIP() << "there is no CUDA device";
    in_ = allocate(kCount);
    out_ = allocate(kCount);
    for (int i = 0; i < kCount; ++i) items_.push_back(in_[i] = i * 7919 % 1000);
  }

  int* allocate(std::size_t count) {
    void* memory = nullptr;
    EXPECT_EQ(cudaMallocManaged(&memory, count * sizeof(int)), cudaSuccess);
    return static_cast<int*>(held_.emplace_back(memory, cudaFree).get());
  }

  template <class Call>
  void run_twice(Call call) {
    std::size_t bytes = 0;
    ASSERT_EQ(call(nullptr, bytes), cudaSuccess);
    ASSERT_EQ(call(allocate(bytes / sizeof(int) + 1), bytes), cudaSuccess);
    ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  }

  std::vector<int> output(int count = kCount) const { return {out_, out_ + count}; }

  int *in_ = nullptr, *out_ = nullptr;
  std::vector<int> items_;
  std::vector<std::shared_ptr<void>> held_;
};

TEST_F(CubCalls, SumAddsAllItems) {
  run_twice([&](void* storage, std::size_t& bytes) {
    return DeviceReduce<ReducePolicy<64, 4, 2, true>>::Sum(storage, bytes, in_, out_, kCount);
  });
  EXPECT_EQ(*out_, std::accumulate(items_.begin(), items_.end(), 0));
}

TEST_F(CubCalls, InclusiveSumCountsEachItemItself) {
  run_twice([&](void* storage, std::size_t& bytes) {
    return DeviceScan<ScanPolicy<SmallTiles>>::InclusiveSum(storage, bytes, in_, out_, kCount);
  });
  std::partial_sum(items_.begin(), items_.end(), items_.begin());
  EXPECT_EQ(output(), items_);
}

TEST_F(CubCalls, StableSortKeysSortsInPlace) {
  run_twice([&](void* storage, std::size_t& bytes) {
    return DeviceMergeSort<MergeSortPolicy<64, 4, true, false>>::StableSortKeys(
        storage, bytes, in_, kCount, cub_specs::Less());
  });
  std::ranges::sort(items_);
  EXPECT_TRUE(std::equal(items_.begin(), items_.end(), in_));
}

TEST_F(CubCalls, TooLittleStorageIsRefusedAndNothingIsWritten) {
  std::size_t bytes = 8;
  *out_ = -1;
  EXPECT_EQ(DeviceScan<ScanPolicy<SmallTiles>>::InclusiveSum(allocate(2), bytes, in_, out_, kCount),
            cudaErrorInvalidValue);
  ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  EXPECT_EQ(*out_, -1);
}

TEST_F(CubCalls, TheStorageOfALargerSizeServesAWinnerThatNeedsMore) {
  using Tuned = DeviceScan<TunedForSmallSizes>;
  std::size_t of_stock = 0, of_winner = 0;
  ASSERT_EQ(DeviceScan<>::InclusiveSum(nullptr, of_stock, in_, out_, kCount), cudaSuccess);
  ASSERT_EQ(Tuned::InclusiveSum(nullptr, of_winner, in_, out_, kCount - 1), cudaSuccess);
  ASSERT_GT(of_winner, of_stock);
  ASSERT_EQ(Tuned::InclusiveSum(allocate(of_stock), of_stock, in_, out_, kCount - 1), cudaSuccess);
  ASSERT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  EXPECT_EQ(out_[kCount - 2], std::accumulate(items_.begin(), items_.end() - 1, 0));
  EXPECT_EQ(Tuned::InclusiveSum(nullptr, of_winner, in_, out_, kCount), cudaErrorNotSupported);
}

}  // namespace
}  // namespace tunewright
