// The entries of one kernel, as a tree for each device model with a level for each axis. A search
// walks outwards from the asked value, and ends once nothing can be nearer. Asked workloads are too
// varied for a processor to predict, so it seldom branches on them. Generated headers hold a copy.
#ifndef TUNEWRIGHT_ENTRY_TREE_H
#define TUNEWRIGHT_ENTRY_TREE_H

#include <cmath>
#include <cstring>

#include "tuner/cache/rules.h"

namespace tunewright::tunings::detail {

inline constexpr std::size_t kNoEntry = SIZE_MAX;

// The position of each level's axis in a workload: the exact axes, then the nearest ones.
struct AxisOrder {
  const std::size_t* first;
  const std::size_t* first_nearest;
  const std::size_t* last;
};

// Some nodes of the next level. Below the last level, `first` is the entry.
struct NodeRange {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

struct TreeNode {
  NodeRange children;
  double size;
};

struct NearestEntry {
  std::size_t entry = kNoEntry;
  double distance = HUGE_VAL;
};

// A view of arrays, which the library makes from a file and a generated header holds as constants.
struct EntryTree {
  AxisOrder axes;
  // These are by node. Keys ascend in each range. On a nearest level, a key is where the next size
  // becomes the nearer.
  const std::int64_t* keys;
  const TreeNode* nodes;
  const Scalar* values;

  // The nearest for which `accept(entry)` holds; of two as near, the earlier.
  template <class Accept>
  NearestEntry find(NodeRange range, const Scalar* workload, const Accept& accept) const {
    if (range.count == 0) return {};
    for (const std::size_t* axis = axes.first; axis != axes.first_nearest; ++axis) {
      const TreeNode* node = find_equal(range, workload[*axis]);
      if (node == nullptr) return {};
      range = node->children;
    }
    NearestEntry best;
    visit(axes.first_nearest, range, 1, workload, accept, best);
    return best;
  }

  // In the order of the numbers: integers are compared three times as fast as floats.
  static std::int64_t key_of(double number) {
    std::int64_t bits = 0;
    std::memcpy(&bits, &number, sizeof bits);
    return bits < 0 ? INT64_MIN - bits : bits;
  }

  // With whether no other value has it. Names get the keys of NaNs, and short ones are spelled out.
  static std::pair<std::int64_t, bool> key_of(Scalar value) {
    if (!value.is_name())
      return {key_of(value.as<double>()), std::abs(value.as<double>()) < 0x1p53};
    constexpr std::int64_t kShortName = 0x7ff8LL << 48, kLongName = 0x7ffcLL << 48;
    std::int64_t letters = 0;
    const char* letter = value.text();
    for (; *letter != '\0' && letters < 1LL << 40; ++letter)
      letters = letters << 8 | static_cast<unsigned char>(*letter);
    return {(*letter == '\0' ? kShortName : kLongName) | letters, *letter == '\0'};
  }

 private:
  // The first whose key is not below `key`, or else the last.
  std::size_t search(NodeRange range, std::int64_t key) const {
    const std::int64_t* first = keys + range.first;
    for (std::size_t count = range.count; count > 1; count -= count / 2) {
      const std::int64_t* middle = first + count / 2;
      first = middle[-1] < key ? middle : first;
    }
    return static_cast<std::size_t>(first - keys);
  }

  const TreeNode* find_equal(NodeRange range, Scalar wanted) const {
    const auto [key, is_unique] = key_of(wanted);
    for (std::size_t i = search(range, key); i - range.first < range.count && keys[i] == key; ++i) {
      if (is_unique || scalar::order(values[i], wanted) == 0) return &nodes[i];
    }
    return nullptr;
  }

  template <class Accept>
  void visit(const std::size_t* axis, NodeRange range, double distance, const Scalar* workload,
             const Accept& accept, NearestEntry& best) const {
    const auto offer = [&](NodeRange leaf, double reached) {
      const bool is_taken =
          (reached < best.distance || leaf.first < best.entry) && accept(leaf.first);
      if (is_taken) best = {leaf.first, reached};
      return is_taken;
    };
    if (axis == axes.last) return static_cast<void>(offer(range, distance));
    const auto wanted = workload[*axis].as<double>();
    // The last level is walked with no recursion, so that the compiler can inline all of it.
    if (axis + 1 == axes.last) return walk(range, distance, wanted, best, offer);
    walk(range, distance, wanted, best, [&](NodeRange children, double reached) {
      visit(axis + 1, children, reached, workload, accept, best);
      return false;
    });
  }

  // `reach` says whether it has taken an entry.
  template <class Reach>
  void walk(NodeRange range, double distance, double wanted, const NearestEntry& best,
            const Reach& reach) const {
    const auto step_to = [&](std::size_t i) {
      const double reached = distance * ratio(nodes[i].size, wanted);
      if (reached > best.distance) return false;
      reach(nodes[i].children, reached);
      return true;
    };
    const std::size_t start = search(range, key_of(wanted));
    const double nearest = distance * ratio(nodes[start].size, wanted);
    // For a positive size the walk starts at the nearest, so that most look-ups end here.
    if (nearest <= best.distance && reach(nodes[start].children, nearest) && wanted > 0) return;
    for (std::size_t i = start; i != range.first && step_to(i - 1);) --i;
    for (std::size_t i = start + 1; i != range.first + range.count && step_to(i);) ++i;
  }
};

}  // namespace tunewright::tunings::detail

#endif
