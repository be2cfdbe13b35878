// The one look-up. The library and `cache query` run it on a file's tables, and generated headers
// and launchers, which hold a copy of this file, on constant ones.
#ifndef TUNEWRIGHT_LOOK_UP_H
#define TUNEWRIGHT_LOOK_UP_H

#include "tuner/cache/entry_tree.h"
#include "tuner/cache/size_rule.h"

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

// Selects and gives the nearest entry that may be served, whatever its rule says.
template <class Table>
[[gnu::noinline]] NearestEntry find_without_rules(Table& table, NodeRange root,
                                                  const Scalar* workload) {
  const EntryTree& tree = table.tree();
  const NearestEntry nearest = tree.find(root, workload, [&](std::size_t entry) {
    return table.span(entry).covers(tree.axes, workload) && table.select(entry);
  });
  if (nearest.entry != kNoEntry) table.select(nearest.entry);
  return nearest;
}

// `nearest` has a rule, and covers the workload. Unless it is exact, this selects and gives the
// rule's entry, if that may be served.
template <class Table>
NearestEntry follow_rule(Table& table, NodeRange root, NearestEntry nearest,
                         const Scalar* workload) {
  const AxisOrder& axes = table.tree().axes;
  if (nearest.distance > 1) {
    const std::size_t chosen = apply_rule(
        table.rule(nearest.entry), static_cast<std::size_t>(axes.last - axes.first_nearest),
        [&](std::size_t i) { return workload[axes.first_nearest[i]].as<double>(); });
    if (!table.have_same_winner(chosen, nearest.entry) && table.span(chosen).covers(axes, workload))
      nearest.entry = chosen;
  }
  return table.select(nearest.entry) ? nearest : find_without_rules(table, root, workload);
}

// A Table gives the data: tree(), tiers() with the nearest first, span(entry), rule(entry), which
// may be null, have_same_winner(entry, entry) and failures(). It also evaluates the spec's
// conditions for the workload: meets_requirements(), scalars_fit(), select(entry) and
// select_default(). The last two say whether that configuration is valid, and leave its launch and
// derived values in the table.
template <class Table>
Verdict choose(Table& table, const Scalar* workload) {
  if (!table.meets_requirements())
    return {Match::unsupported, kNoEntry, "the workload fails the spec's `requires`"};
  const EntryTree& tree = table.tree();
  std::size_t selected = kNoEntry;
  // Selecting is most of the cost, so it waits until an entry's rule has had its say.
  const auto accept = [&](std::size_t entry) {
    return table.span(entry).covers(tree.axes, workload) &&
           (table.rule(entry) != nullptr || table.select(selected = entry));
  };
  for (const Tier& tier : table.tiers()) {
    NearestEntry nearest = tree.find(tier.root, workload, accept);
    if (nearest.entry != kNoEntry && table.rule(nearest.entry) != nullptr) {
      nearest = follow_rule(table, tier.root, nearest, workload);
      selected = nearest.entry;
    }
    if (nearest.entry == kNoEntry) continue;
    if (selected != nearest.entry) table.select(nearest.entry);
    return {match_of(tier.rank, nearest.distance), nearest.entry};
  }
  return fall_back(table, workload);
}

}  // namespace tunewright::tunings::detail

#endif
