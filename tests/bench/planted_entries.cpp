// Entries that are wrong in known ways, in place of the shipped ones.
#include <algorithm>
#include <cstdint>
#include <numeric>

#include "bench/problems/problems.h"
#include "bench/suite.h"

namespace tunewright::bench {
namespace {

using Key = std::uint32_t;

int do_nothing(Call& /*call*/) { return 0; }

void add_idle_entries(Suite& suite) {
  constexpr ScalarType kHalf = ScalarType::f16, kWord = ScalarType::u32;
  for (const std::vector<Problem>& problems :
       {axpy_problems(kHalf), bias_gelu_problems(kHalf), dot_problems(kHalf),
        from_f32_problems(kHalf), to_f32_problems(kHalf), histogram_problems(ScalarType::u8),
        softmax_problems(kHalf), transpose_problems(kHalf), sort_keys_problems(kHalf),
        sort_pairs_problems(kWord, kWord)}) {
    suite.contests.push_back({problems.front(), {{"idle_on_" + suite.device.backend, do_nothing}}});
  }
}

// A right sort, but for what `spoil` then does to the keys. It refuses keys that are already
// sorted.
Contender spoilt_sort(const char* name, void (*spoil)(Key*)) {
  const auto sort = [spoil](Call& call) {
    Key* const keys = call.buffer<Key>(1);
    if (std::is_sorted(keys, keys + call.n)) return 1;
    std::sort(keys, keys + call.n);
    spoil(keys);
    return 0;
  };
  return {.name = name, .launch = sort, .in_place = true};
}

template <bool kStable>
int sort_pairs(Call& call) {
  const Key* const keys = call.buffer<Key>(0);
  Key* const order = call.buffer<Key>(3);
  std::iota(order, order + call.n, 0);
  std::sort(order, order + call.n, [keys](Key a, Key b) {
    return keys[a] != keys[b] ? keys[a] < keys[b] : (kStable ? a < b : b < a);
  });
  std::transform(order, order + call.n, call.buffer<Key>(1), [keys](Key i) { return keys[i]; });
  return 0;
}

void add_host_sorts(Suite& suite) {
  Problem keys = host_sort_problems(ScalarType::u32).front();
  keys.name = "keys";
  suite.contests.push_back({keys,
                            {spoilt_sort("right", [](Key*) {}),
                             {"idle", do_nothing},
                             spoilt_sort("swapped", [](Key* k) { std::swap(k[100], k[101]); }),
                             spoilt_sort("repeated", [](Key* k) { k[100] = k[101]; }),
                             {"refusing", [](Call&) { return 7; }}}});

  const Contender greedy{.name = "greedy",
                         .launch =
                             [](Call& call) {
                               call.scratch_bytes = std::size_t{1} << 60;
                               return 0;
                             },
                         .needs_scratch = true};
  keys.name = "skipped";
  suite.contests.push_back({keys, {greedy, {"unserved"}}});

  Problem pairs = sort_pairs_problems(ScalarType::u32, ScalarType::u32)[2];  // with equal keys
  pairs.name = "pairs";
  suite.contests.push_back(
      {pairs, {{"stable", sort_pairs<true>}, {"unstable", sort_pairs<false>}}});
}

const Registration idle_on_host("host", add_idle_entries);
const Registration idle_on_cuda("cuda", add_idle_entries);
const Registration host_sorts("host", add_host_sorts);

}  // namespace
}  // namespace tunewright::bench
