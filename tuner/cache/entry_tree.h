// The entries of one kernel on one device model, with a level for each axis: the exact ones, then
// the nearest ones. A search walks outwards from the asked value, and ends once nothing can be
// nearer.
#pragma once

#include <algorithm>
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

  EntryTree(const CacheFile& file, const CacheFile::Kernel& kernel,
            std::vector<std::size_t> entries);

  // The nearest for which `accept(entry, distance)` holds; of two as near, the earlier.
  template <class Accept>
  Nearest find(const Scalar* workload, const Accept& accept) const {
    const Branch* branch = &root_;
    std::size_t depth = 0;
    for (; depth < exact_levels_; ++depth) {
      const std::span<const Branch> choices = children(depth, *branch);
      const Scalar wanted = workload[levels_[depth].axis];
      const auto before = [&](const Branch& other) {
        return scalar::order(other.value, wanted) < 0;
      };
      const auto found = std::ranges::partition_point(choices, before);
      if (found == choices.end() || scalar::order(found->value, wanted) != 0) return {};
      branch = &*found;
    }
    Nearest best;
    descend(depth, *branch, 1, workload, accept, best);
    return best;
  }

 private:
  struct Branch {
    Scalar value;       // on a nearest level, always a float
    std::size_t first;  // on the next level, or on the last one the entry
    std::size_t count;
  };
  struct Level {
    std::size_t axis;
    std::vector<Branch> branches;
  };

  std::span<const Branch> children(std::size_t depth, const Branch& branch) const {
    return {levels_[depth].branches.data() + branch.first, branch.count};
  }

  template <class Accept>
  void descend(std::size_t depth, const Branch& branch, double distance, const Scalar* workload,
               const Accept& accept, Nearest& best) const {
    if (depth == levels_.size()) {
      const bool better = distance < best.distance || branch.first < best.entry;
      if (better && accept(branch.first, distance)) best = {branch.first, distance};
      return;
    }
    const std::span<const Branch> choices = children(depth, branch);
    const double wanted = workload[levels_[depth].axis].template as<double>();
    const auto distance_to = [&](std::size_t i) {
      return i < choices.size() ? distance * tunings::detail::ratio(choices[i].value.real(), wanted)
                                : NAN;
    };
    std::size_t above = count_below(choices, wanted), below = above - 1;
    // Past either end the distance is NaN, which no comparison picks.
    for (double down = distance_to(below), up = distance_to(above);
         down <= best.distance || up <= best.distance;) {
      const bool downwards = down <= up || std::isnan(up);
      descend(depth + 1, choices[downwards ? below : above], downwards ? down : up, workload,
              accept, best);
      if (downwards) {
        down = distance_to(--below);
      } else {
        up = distance_to(++above);
      }
    }
  }

  // With no branch on the data: asked sizes are too varied for the processor to predict.
  static std::size_t count_below(std::span<const Branch> choices, double wanted) {
    std::size_t first = 0;
    for (std::size_t count = choices.size(); count > 1; count -= count / 2) {
      first += choices[first + count / 2 - 1].value.real() < wanted ? count / 2 : 0;
    }
    return first + (choices[first].value.real() < wanted ? 1 : 0);
  }

  std::vector<Level> levels_;
  std::size_t exact_levels_ = 0;
  Branch root_{};
};

}  // namespace tunewright
