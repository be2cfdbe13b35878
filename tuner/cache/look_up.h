// The one look-up. The library and `cache query` run it on a file's tables, and generated headers
// and launchers, which hold a copy of this file, on constant ones.
#ifndef TUNEWRIGHT_LOOK_UP_H
#define TUNEWRIGHT_LOOK_UP_H

#include "tuner/cache/entry_tree.h"

namespace tunewright::tunings::detail {

// Of a span on one nearest axis.
struct Bounds {
  double low;
  double high;
  double tuned;
};

struct SpanView {
  const Bounds* bounds;  // one for each nearest axis
  double most_growth;

  bool covers(const AxisOrder& axes, const Scalar* workload) const {
    const Bounds* next = bounds;
    for (const std::size_t* axis = axes.first_nearest; axis != axes.last; ++axis, ++next) {
      const auto asked = workload[*axis].as<double>();
      if (asked < next->low || asked > next->high) return false;
    }
    return most_growth == HUGE_VAL || growth(axes, workload) <= most_growth;
  }

  [[gnu::noinline]] double growth(const AxisOrder& axes, const Scalar* workload) const {
    double product = 1;
    const Bounds* next = bounds;
    for (const std::size_t* axis = axes.first_nearest; axis != axes.last; ++axis, ++next) {
      const auto asked = workload[*axis].as<double>();
      if (asked > next->tuned && next->tuned > 0) product *= asked / next->tuned;
    }
    return product;
  }
};

// A device model in the cache that shares the asking device's architecture.
struct Tier {
  ModelRank rank;
  std::size_t model;
  NodeRange root;

  bool operator<(const Tier& other) const {
    return std::tie(rank, model) < std::tie(other.rank, other.model);
  }
};

// Where the default or the baseline must not run.
struct DefaultFailure {
  std::size_t model;
  bool is_wrong_result;
  const char* reason;
  const Scalar* workload;
  SpanView span;

  bool covers(const AxisOrder& axes, const Scalar* asked) const {
    for (const std::size_t* axis = axes.first; axis != axes.first_nearest; ++axis) {
      if (scalar::order(workload[*axis], asked[*axis]) != 0) return false;
    }
    return span.covers(axes, asked);
  }
};

struct Verdict {
  Match match;
  std::size_t entry = kNoEntry;
  const char* reason = nullptr;  // why it is unsupported
};

// An architecture that was never tuned may have room for what found none on another. But what gave
// wrong results there has nothing to speak for it here.
template <class Tiers>
bool applies_to(const Tiers& tiers, const DefaultFailure& failure) {
  for (const Tier& tier : tiers) {
    if (tier.model == failure.model) return true;
  }
  return tiers.begin() == tiers.end() && failure.is_wrong_result;
}

template <class Table>
[[gnu::noinline]] Verdict fall_back(Table& table, const Scalar* workload) {
  const auto refuse = [](const char* reason) {
    return Verdict{Match::unsupported, kNoEntry, reason};
  };
  for (const DefaultFailure& failure : table.failures()) {
    if (applies_to(table.tiers(), failure) && failure.covers(table.tree().axes, workload))
      return refuse(failure.reason);
  }
  if (!table.scalars_fit()) return refuse("a scalar argument does not fit its type");
  if (!table.select_default()) {
    return refuse(
        "no entry was checked here, and the default breaks a constraint or a limit of the device");
  }
  return {Match::none};
}

// A Table gives the data: tree(), tiers() with the nearest first, span(entry) and failures(). It
// also evaluates the spec's conditions for the workload: meets_requirements(), scalars_fit(),
// select(entry) and select_default(). The last two say whether that configuration is valid, and
// leave its launch and derived values in the table.
template <class Table>
Verdict choose(Table& table, const Scalar* workload) {
  if (!table.meets_requirements())
    return {Match::unsupported, kNoEntry, "the workload fails the spec's `requires`"};
  const EntryTree& tree = table.tree();
  std::size_t selected = kNoEntry;
  const auto accept = [&](std::size_t entry) {
    return table.span(entry).covers(tree.axes, workload) && table.select(selected = entry);
  };
  for (const Tier& tier : table.tiers()) {
    const NearestEntry nearest = tree.find(tier.root, workload, accept);
    if (nearest.entry == kNoEntry) continue;
    if (selected != nearest.entry) table.select(nearest.entry);
    return {match_of(tier.rank, nearest.distance), nearest.entry};
  }
  return fall_back(table, workload);
}

}  // namespace tunewright::tunings::detail

#endif
