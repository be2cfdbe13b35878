// Every key type, as keys in one order and offset size and as pairs in the other.
#include <cstdint>

#include "kernels/half/portability.h"
#include "sort_check.cuh"

namespace tunewright::test {
namespace {

template <class KeyType, class ValueType, std::uint64_t Infinity = 0>
struct Row {
  using Key = KeyType;
  using Value = ValueType;
  static constexpr std::uint64_t infinity = Infinity;  // 0 for integers
};

using Rows = ::testing::Types<
    Row<std::int8_t, std::uint16_t>, Row<std::uint8_t, std::uint64_t>,
    Row<std::int16_t, std::uint8_t>, Row<std::uint16_t, std::uint32_t>, Row<std::int32_t, double>,
    Row<std::uint32_t, float>, Row<std::int64_t, std::uint32_t>, Row<std::uint64_t, std::uint64_t>,
#if TUNEWRIGHT_HAS_F16
    Row<__half, std::uint32_t, kInfinityF16>,
#endif
#if TUNEWRIGHT_HAS_BF16
    Row<__nv_bfloat16, std::uint16_t, kInfinityBf16>,
#endif
    Row<float, std::uint32_t, kInfinityF32>, Row<double, std::uint32_t, kInfinityF64>>;

template <class>
class RadixSortMatrix : public GpuTest {};
TYPED_TEST_SUITE(RadixSortMatrix, Rows);

template <class Key, class Value>
void expect_sorts_all_inputs(const Sort<Key, Value>& sort, std::uint64_t infinity) {
  expect_sorts_awkward_sizes(sort, kSmallTile);
  expect_sorts(sort, random_keys<Key>(kSeveralTiles, 5));
  if (infinity != 0) {
    expect_sorts_float_specials(sort, infinity);
  } else {
    expect_sorts(sort, random_keys<Key>(kSeveralTiles), Form::pointers, 3, kKeyBits<Key> - 1);
  }
}

TYPED_TEST(RadixSortMatrix, SortsKeysAscendingWith32BitOffsets) {
  expect_sorts_all_inputs(make_sort<SmallPolicy, typename TypeParam::Key>(), TypeParam::infinity);
}

TYPED_TEST(RadixSortMatrix, SortsPairsDescendingWith64BitOffsets) {
  expect_sorts_all_inputs(make_sort<SmallPolicy, typename TypeParam::Key, typename TypeParam::Value,
                                    Order::descending, std::uint64_t>(),
                          TypeParam::infinity);
}

}  // namespace
}  // namespace tunewright::test
