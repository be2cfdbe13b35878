// The entries of one kernel on one device model, with a level for each axis: the exact ones, then
// the nearest ones. A search walks outwards from the asked value, and ends once nothing can be
// nearer. Asked workloads are too varied for a processor to predict, so it seldom branches on them.
#pragma once

#include <array>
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
      const Scalar wanted = workload[level->axis];
      const std::int64_t key = key_of(wanted);
      const std::size_t end = range.first + range.count;
      std::size_t i = level->first_not_below(range, key);
      while (i != end && level->keys[i] == key && scalar::order(level->values[i], wanted) != 0) ++i;
      if (i == end || level->keys[i] != key) return {};
      range = level->children[i];
    }
    Nearest best;
    descend(level, range, 1, workload, accept, best);
    return best;
  }

 private:
  // On the next level. Below the last one, `first` is the entry.
  struct Range {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };

  struct Level {
    std::size_t first_not_below(Range range, std::int64_t key) const {
      const std::int64_t* first = keys.data() + range.first;
      for (std::size_t count = range.count; count > 1; count -= count / 2) {
        const std::int64_t* middle = first + count / 2;
        first = *middle < key ? middle : first;
      }
      return first - keys.data() + (*first < key ? 1 : 0);
    }

    std::size_t axis;
    std::vector<std::int64_t> keys;  // ascending in each range
    std::vector<Scalar> values;      // on an exact level, where several may share a key
    std::vector<double> sizes;       // on a nearest one
    std::vector<Range> children;
  };

  // In the order of the numbers. Integers are compared three times as fast as floats.
  static std::int64_t key_of(Scalar value) {
    if (!value.is_name()) {
      const auto bits = std::bit_cast<std::int64_t>(value.as<double>());
      return bits < 0 ? INT64_MIN - bits : bits;
    }
    std::uint32_t hash = 0;
    for (const char* letter = value.text(); *letter != '\0'; ++letter)
      hash = 33 * hash + static_cast<unsigned char>(*letter);
    return hash;
  }

  template <class Accept>
  void descend(const Level* level, Range range, double distance, const Scalar* workload,
               const Accept& accept, Nearest& best) const {
    if (level == levels_.data() + levels_.size()) return offer(range.first, distance, accept, best);
    const double wanted = workload[level->axis].template as<double>();
    // Past either end it is NaN, which no comparison picks.
    const auto distance_to = [&](std::size_t i) {
      return i - range.first < range.count
                 ? distance * tunings::detail::ratio(level->sizes[i], wanted)
                 : NAN;
    };
    const bool is_last = level == &levels_.back();
    for (std::size_t above = level->first_not_below(range, key_of(Scalar::of(wanted))),
                     below = above - 1;
         ;) {
      const std::array<double, 2> distances{distance_to(below), distance_to(above)};
      const auto upwards =
          static_cast<std::size_t>(!(distances[0] <= distances[1]) & !std::isnan(distances[1]));
      if (!(distances[upwards] <= best.distance)) return;
      const Range next = level->children[below + upwards * (above - below)];
      if (is_last) {
        offer(next.first, distances[upwards], accept, best);
        if (best.entry == next.first && distances[0] != distances[1]) return;
      } else {
        descend(level + 1, next, distances[upwards], workload, accept, best);
      }
      above += upwards;
      below -= 1 - upwards;
    }
  }

  template <class Accept>
  static void offer(std::size_t entry, double distance, const Accept& accept, Nearest& best) {
    if ((distance < best.distance || entry < best.entry) && accept(entry, distance))
      best = {entry, distance};
  }

  std::vector<Level> levels_;
  std::size_t exact_levels_ = 0;
  Range root_;
};

}  // namespace tunewright
