// From a winner in a generated tunings header to the policy that the tuner timed.
#pragma once

#include <initializer_list>
#include <string_view>

#include "policy.h"

namespace tunewright {

namespace tunings {
struct Baseline;
}  // namespace tunings

namespace sort_detail {

/// The position of `name` among `names`, or -1.
constexpr int position_of(std::string_view name, std::initializer_list<std::string_view> names) {
  int position = 0;
  for (const std::string_view candidate : names) {
    if (candidate == name) return position;
    ++position;
  }
  return -1;
}

template <class Tuning>
struct PolicyOfTuning {
  // Names are in the order of their enumerators.
  static constexpr int rank = position_of(Tuning::rank, {"match", "early_any", "early_atomic_or"});
  static constexpr int scan = position_of(Tuning::scan, {"raking", "raking_memoize", "warp_scans"});
  static constexpr int store = position_of(Tuning::store, {"direct", "aligned"});
  static_assert(rank >= 0 && scan >= 0 && store >= 0,
                "the tuning names an unknown rank, scan or store algorithm: tune again");

  using Type = SortPolicy<
      Tuning::threads, Tuning::items, Tuning::bits, static_cast<SortRank>(rank),
      static_cast<SortScan>(scan), Tuning::parts, static_cast<SortStore>(store),
      SortHistogram<Tuning::histogram_threads, Tuning::histogram_items, Tuning::histogram_parts>,
      Tuning::blocks>;
};

template <>
struct PolicyOfTuning<tunings::Baseline> {
  using Type = StockSortPolicy;
};

}  // namespace sort_detail

/// The policy for a winner of radix_sort_keys or radix_sort_pairs; stock CUB for tunings::Baseline.
template <class Tuning>
using TunedSortPolicy = typename sort_detail::PolicyOfTuning<Tuning>::Type;

}  // namespace tunewright
