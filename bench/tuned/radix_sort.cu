#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "bench/libraries/libraries.h"
#include "bench/sort_launch.cuh"
#include "bench/tuned/contenders.h"
#include "bench/tuned/cuda_context.cuh"

namespace tunewright::bench {
namespace {

template <class C>
std::string policy_parameters() {
  return TUNEWRIGHT_PARAMETER(C, threads) + TUNEWRIGHT_PARAMETER(C, items) +
         TUNEWRIGHT_PARAMETER(C, blocks) + TUNEWRIGHT_PARAMETER(C, bits) +
         TUNEWRIGHT_PARAMETER(C, rank) + TUNEWRIGHT_PARAMETER(C, scan) +
         TUNEWRIGHT_PARAMETER(C, parts) + TUNEWRIGHT_PARAMETER(C, store) +
         TUNEWRIGHT_PARAMETER(C, histogram_threads) + TUNEWRIGHT_PARAMETER(C, histogram_items) +
         TUNEWRIGHT_PARAMETER(C, histogram_parts);
}

// `launch_of` gives the launch of a policy. The baseline is the library's, not compiled again.
template <class Default, class LaunchOf, class Dispatch>
void add_sorts(Suite& suite, const std::vector<Problem>& problems,
               const std::vector<Contender>& libraries, const LaunchOf& launch_of,
               const Dispatch& dispatch) {
  const auto compile = [&]<class C>(C) -> Variant {
    if constexpr (std::is_same_v<C, tunings::Baseline>) {
      return {" baseline", libraries.front().launch, /*needs_scratch=*/true};
    } else {
      return {policy_parameters<C>(), launch_of(TunedSortPolicy<C>{}), /*needs_scratch=*/true};
    }
  };
  add_contests<Default>(suite, problems, compile, dispatch, libraries);
}

template <class Key>
void add_key_sorts(Suite& suite) {
  namespace tuning = tunings::radix_sort_keys;
  add_sorts<tuning::Default<Key>>(
      suite, sort_keys_problems(kTypeOf<Key>), library_key_sorts(kTypeOf<Key>),
      []<class Policy>(Policy) { return &launch_sort_keys<Policy, Key>; },
      [&](const Scalars& s, auto use) { return tuning::dispatch<Key>(suite.device, {s.n}, use); });
}

template <class Key, class Value>
void add_pair_sorts(Suite& suite) {
  namespace tuning = tunings::radix_sort_pairs;
  add_sorts<tuning::Default<Key, Value>>(
      suite, sort_pairs_problems(kTypeOf<Key>, kTypeOf<Value>),
      library_pair_sorts(kTypeOf<Key>, kTypeOf<Value>),
      []<class Policy>(Policy) { return &launch_sort_pairs<Policy, Key, Value>; },
      [&](const Scalars& s, auto use) {
        return tuning::dispatch<Key, Value>(suite.device, {s.n}, use);
      });
}

const Registration registration("cuda", [](Suite& suite) {
  for_each_key_type([&]<class Key>(std::type_identity<Key>) { add_key_sorts<Key>(suite); });
  for_each_pair_type(
      [&]<class Key, class Value>(std::type_identity<Key>, std::type_identity<Value>) {
        add_pair_sorts<Key, Value>(suite);
      });
});

}  // namespace
}  // namespace tunewright::bench
