// The forms for device vectors that radix_sort_test.cu leaves out.
#include "kernels/radix_sort/device_vector.cuh"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "download.cuh"
#include "sort_check.cuh"

namespace tunewright::test {
namespace {

using Key = std::int8_t;
using RadixSortOfVectors = GpuTest;

TEST_F(RadixSortOfVectors, SortsKeysInBothOrdersOnAStream) {
  auto keys = random_keys<Key>(kSeveralTiles);
  thrust::device_vector<Key> device_keys(keys.begin(), keys.end());
  const auto stream = make_stream();

  ASSERT_CUDA(sort_keys<SmallPolicy>(device_keys, 0, 8, stream.get()));
  std::sort(keys.begin(), keys.end());
  EXPECT_EQ(download(device_keys), keys);

  ASSERT_CUDA(sort_keys_descending<SmallPolicy>(device_keys, 0, 8, stream.get()));
  std::reverse(keys.begin(), keys.end());
  EXPECT_EQ(download(device_keys), keys);
}

TEST_F(RadixSortOfVectors, SortsPairsDescending) {
  const std::vector<Key> keys = {-1, 7, -1, 0};
  const auto values = positions<int>(keys.size());
  thrust::device_vector<Key> device_keys(keys.begin(), keys.end());
  thrust::device_vector<int> device_values(values.begin(), values.end());
  ASSERT_CUDA(sort_pairs_descending<SmallPolicy>(device_keys, device_values));
  EXPECT_EQ(download(device_keys), (std::vector<Key>{7, 0, -1, -1}));
  EXPECT_EQ(download(device_values), (std::vector<int>{1, 3, 0, 2}));
}

}  // namespace
}  // namespace tunewright::test
