// With a CUB that the adapter does not know, the build succeeds and stock CUB does the sorting.
#include "future_cub.cuh"

#include <cstdint>

#include "sort_check.cuh"

static_assert(!TUNEWRIGHT_KNOWS_CUB);

namespace tunewright::test {
namespace {

using RadixSortOnUnknownCccl = GpuTest;

TEST_F(RadixSortOnUnknownCccl, AsksForTheScratchOfStockCub) {
  cub::DoubleBuffer<std::int16_t> keys;
  std::size_t bytes = 0;
  std::size_t stock_bytes = 0;
  ASSERT_CUDA(sort_keys<SmallPolicy>(nullptr, bytes, keys, 100'000));
  ASSERT_CUDA(cub::DeviceRadixSort::SortKeys(nullptr, stock_bytes, keys, 100'000));
  EXPECT_EQ(bytes, stock_bytes);
}

TEST_F(RadixSortOnUnknownCccl, SortsWithAnyPolicy) {
  for (const auto& sort :
       {make_sort<SmallPolicy, std::int16_t>(), make_sort<StockSortPolicy, std::int16_t>()}) {
    for (const Form form : {Form::pointers, Form::double_buffer}) {
      expect_sorts(sort, random_keys<std::int16_t>(kSeveralTiles), form, 2, 13);
    }
  }
}

}  // namespace
}  // namespace tunewright::test
