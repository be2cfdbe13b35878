// The entries of one kernel on one device model, with a level for each axis: the exact ones, then
// the nearest ones. A search walks outwards from the asked value, and ends once nothing can be
// nearer. Asked workloads are too varied for a processor to predict, so it seldom branches on them.
#pragma once

#include <cmath>
#include <limits>

#include "tuner/cache/cache_file.h"
#include "tuner/cache/rules.h"

namespace tunewright {

class EntryTree {
 public:
  struct Nearest {
    static constexpr std::size_t kNone = SIZE_MAX;

    std::size_t entry = kNone;  // its position in the kernel
    double distance = std::numeric_limits<double>::infinity();
  };

  // `entries` is not empty.
  EntryTree(const CacheFile& file, const CacheFile::Kernel& kernel,
            const std::vector<std::size_t>& entries);

  // The nearest for which `accept(entry, distance)` holds; of two as near, the earlier.
  template <class Accept>
  Nearest find(const Scalar* workload, const Accept& accept) const {
    Range range = root_;
    const Level* level = levels_.data();
    for (; level != levels_.data() + exact_levels_; ++level) {
      const Branch* branch = level->find_equal(range, workload[level->axis]);
      if (branch == nullptr) return {};
      range = branch->children;
    }
    Nearest best;
    visit(level, range, 1, workload, accept, best);
    return best;
  }

 private:
  // On the next level. Below the last one, `first` is the entry.
  struct Range {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };

  struct Branch {
    Range children;
    double size;
  };

  struct Level {
    // The first whose key is not below `key`, or else the last.
    std::size_t search(Range range, std::int64_t key) const {
      const std::int64_t* first = keys.data() + range.first;
      for (std::size_t count = range.count; count > 1; count -= count / 2) {
        const std::int64_t* middle = first + count / 2;
        first = middle[-1] < key ? middle : first;
      }
      return first - keys.data();
    }

    const Branch* find_equal(Range range, Scalar wanted) const {
      const auto [key, is_unique] = key_of(wanted);
      for (std::size_t i = search(range, key); i - range.first < range.count && keys[i] == key;
           ++i) {
        if (is_unique || scalar::order(values[i], wanted) == 0) return &branches[i];
      }
      return nullptr;
    }

    std::size_t axis;
    // Ascending in each range. On a nearest level, a key is where the next size becomes the nearer.
    std::vector<std::int64_t> keys;
    std::vector<Branch> branches;
    std::vector<Scalar> values;  // on an exact level
  };

  // In the order of the numbers: integers are compared three times as fast as floats.
  static std::int64_t key_of(double number) {
    const auto bits = std::bit_cast<std::int64_t>(number);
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

  template <class Accept>
  void visit(const Level* level, Range range, double distance, const Scalar* workload,
             const Accept& accept, Nearest& best) const {
    const auto offer = [&](Range leaf, double reached) {
      if ((reached < best.distance || leaf.first < best.entry) && accept(leaf.first, reached))
        best = {leaf.first, reached};
    };
    const std::size_t levels_left = levels_.data() + levels_.size() - level;
    if (levels_left == 0) return offer(range, distance);
    // The last level is walked with no recursion, so that the compiler can inline all of it.
    if (levels_left == 1) return walk(*level, range, distance, workload, best, offer);
    walk(*level, range, distance, workload, best, [&](Range children, double reached) {
      visit(level + 1, children, reached, workload, accept, best);
    });
  }

  template <class Reach>
  static void walk(const Level& level, Range range, double distance, const Scalar* workload,
                   const Nearest& best, const Reach& reach) {
    const double wanted = workload[level.axis].as<double>();
    const auto step_to = [&](std::size_t i) {
      const auto& [children, size] = level.branches[i];
      const double reached = distance * tunings::detail::ratio(size, wanted);
      if (reached > best.distance) return false;
      reach(children, reached);
      return true;
    };
    const std::size_t start = level.search(range, key_of(wanted));
    step_to(start);
    for (std::size_t i = start; i != range.first && step_to(i - 1);) --i;
    for (std::size_t i = start + 1; i != range.first + range.count && step_to(i);) ++i;
  }

  class Table;
  void add_branch(std::size_t depth, Scalar value, std::int64_t key, std::size_t entry);

  std::vector<Level> levels_;
  std::size_t exact_levels_ = 0;
  Range root_;
};

}  // namespace tunewright
