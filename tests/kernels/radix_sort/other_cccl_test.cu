// The adapter against a CCCL other than the toolkit's. It is built once for each such CCCL.
#include <cstdint>

#include "sort_check.cuh"

static_assert(TUNEWRIGHT_KNOWS_CUB, "TUNEWRIGHT_OTHER_CCCLS must be versions the adapter knows");
#ifdef TUNEWRIGHT_OTHER_CUB_VERSION
static_assert(CUB_VERSION == TUNEWRIGHT_OTHER_CUB_VERSION, "the toolkit's CCCL was found first");
#endif

namespace tunewright::test {
namespace {

// The build gives the suite a name that holds the version.
using TUNEWRIGHT_SUITE = GpuTest;  // NOLINT(readability-identifier-naming): a macro

TEST_F(TUNEWRIGHT_SUITE, SortsPairsAtAwkwardSizes) {
  expect_sorts_awkward_sizes(make_sort<SmallPolicy, float, std::uint32_t, Order::descending>(),
                             kSmallTile);
}

TEST_F(TUNEWRIGHT_SUITE, SortsWideKeysAtAwkwardSizes) {
  expect_sorts_awkward_sizes(make_sort<SmallPolicy, std::int64_t>(), kSmallTile);
}

TEST_F(TUNEWRIGHT_SUITE, SortsWithOtherAlgorithmsAnd64BitOffsets) {
  using Policy = SortPolicy<256, 3, 9, SortRank::early_atomic_or, SortScan::warp_scans, 2,
                            SortStore::aligned, SortHistogram<256, 2, 2>, 2>;
  expect_sorts(make_sort<Policy, float, std::uint32_t, Order::descending, std::uint64_t>(),
               keys_with_float_specials<float>(kSeveralTiles, kInfinityF32));
}

}  // namespace
}  // namespace tunewright::test
