// Policies of the size that the specs tune, the corners of what is legal, and stock CUB.
#include <cstdint>

#include "sort_check.cuh"

namespace tunewright::test {
namespace {

using std::uint32_t;
using std::uint64_t;

using Policies =
    ::testing::Types<SortPolicy<384, 15>,
                     SortPolicy<384, 20, 8, SortRank::early_atomic_or, SortScan::warp_scans, 2,
                                SortStore::aligned, SortHistogram<512, 8, 4>, 2>,
                     SortPolicy<192, 14, 8, SortRank::early_any, SortScan::raking, 2,
                                SortStore::aligned, SortHistogram<256, 16, 2>, 5>,
                     SortPolicy<512, 16, 10, SortRank::early_any, SortScan::warp_scans, 1,
                                SortStore::direct, SortHistogram<256, 8, 1>, 2>,
                     SortPolicy<288, 8, 9, SortRank::match, SortScan::warp_scans>,
                     SortPolicy<128, 8, 11, SortRank::early_atomic_or>, SortPolicy<32, 1, 5>,
                     SortPolicy<1024, 2, 7>>;

template <class Policy>
class RadixSortPolicy : public GpuTest {
 protected:
  // The sort works if the device has the shared memory, and is refused if not.
  template <class Key, class Value>
  static void expect_sorts_or_refuses() {
    int device = 0;
    int limit = 0;
    ASSERT_CUDA(cudaGetDevice(&device));
    ASSERT_CUDA(cudaDeviceGetAttribute(&limit, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
    const auto sort = make_sort<Policy, Key, Value>();
    if (sort_detail::kOnesweepSharedBytes<Policy, Key, Value, uint32_t> > std::size_t(limit)) {
      expect_refuses(sort);
      return;
    }
    const std::size_t tile = std::size_t{Policy::threads} * Policy::items;
    const std::size_t edge = (kSeveralTiles / tile + 1) * tile;
    expect_sorts(sort, random_keys<Key>(edge));
    expect_sorts(sort, random_keys<Key>(edge + 1, 4), Form::double_buffer);
  }

 private:
  template <class Key, class Value>
  static void expect_refuses(const Sort<Key, Value>& sort) {
    cub::DoubleBuffer<Key> keys;
    cub::DoubleBuffer<Value> values;
    std::size_t bytes = 0;
    const auto call = [&](void* scratch) {
      return sort.call(Form::double_buffer, scratch, bytes, keys, values, kSeveralTiles, 0, 8,
                       nullptr);
    };
    ASSERT_CUDA(call(nullptr));
    const DeviceBuffer<char> scratch(bytes);
    EXPECT_EQ(call(scratch.data()), cudaErrorInvalidValue);
    cudaGetLastError();
  }
};
TYPED_TEST_SUITE(RadixSortPolicy, Policies);

TYPED_TEST(RadixSortPolicy, SortsWideKeysWhereItFits) {
  TestFixture::template expect_sorts_or_refuses<uint64_t, NoValue>();
}

TYPED_TEST(RadixSortPolicy, SortsPairsWhereItFits) {
  TestFixture::template expect_sorts_or_refuses<uint32_t, uint32_t>();
}

using StockRadixSort = GpuTest;

TEST_F(StockRadixSort, AgreesWithTheReferenceInEveryForm) {
  const auto keys = keys_with_float_specials<float>(kSeveralTiles, kInfinityF32);
  for (const Form form : {Form::pointers, Form::double_buffer}) {
    expect_sorts(make_sort<StockSortPolicy, float>(), keys, form);
    expect_sorts(make_sort<StockSortPolicy, float, NoValue, Order::descending>(), keys, form);
    expect_sorts(make_sort<StockSortPolicy, float, uint32_t>(), keys, form);
    expect_sorts(make_sort<StockSortPolicy, float, uint32_t, Order::descending>(), keys, form);
  }
}

}  // namespace
}  // namespace tunewright::test
