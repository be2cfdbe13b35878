#include "tuner/cache/entry_tree.h"

#include <algorithm>
#include <numeric>

namespace tunewright {

namespace {

// It only says where a walk starts, so anything from one to the other would be right.
double boundary(double low, double high) {
  return low > 0 ? std::clamp(std::sqrt(low * high), low, high) : low;
}

}  // namespace

// The entries' values, by level.
class EntryTree::Table {
 public:
  Table(const EntryTree& tree, const CacheFile& file, const CacheFile::Kernel& kernel,
        const std::vector<std::size_t>& entries)
      : depths_(tree.levels_.size()), exact_levels_(tree.exact_levels_) {
    cells_.reserve(entries.size() * depths_);
    for (const std::size_t entry : entries) {
      for (std::size_t depth = 0; depth < depths_; ++depth) {
        const Scalar value = file.row(kernel, entry).value(tree.levels_[depth].axis);
        cells_.push_back(
            {value, depth < exact_levels_ ? key_of(value).first : key_of(value.as<double>())});
      }
    }
  }

  struct Cell {
    Scalar value;
    std::int64_t key;
  };
  const Cell& at(std::size_t row, std::size_t depth) const { return cells_[row * depths_ + depth]; }

  // The first level on which two rows differ, and the sign of the difference.
  std::pair<std::size_t, int> parting(std::size_t a, std::size_t b) const {
    for (std::size_t depth = 0; depth < depths_; ++depth) {
      int sign = scalar::sign_of_difference(at(a, depth).key, at(b, depth).key);
      if (sign == 0 && depth < exact_levels_)
        sign = scalar::order(at(a, depth).value, at(b, depth).value);
      if (sign != 0) return {depth, sign};
    }
    return {depths_, 0};
  }

 private:
  std::size_t depths_, exact_levels_;
  std::vector<Cell> cells_;
};

EntryTree::EntryTree(const CacheFile& file, const CacheFile::Kernel& kernel,
                     const std::vector<std::size_t>& entries) {
  const std::vector<CachedAxis>& axes = kernel.definition.axes;
  for (const bool nearest : {false, true}) {
    if (nearest) exact_levels_ = levels_.size();
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      if ((axes[axis].match == "nearest") == nearest) levels_.push_back({axis});
    }
  }
  const Table table(*this, file, kernel, entries);
  std::vector<std::size_t> order(entries.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(
      order, [&](std::size_t a, std::size_t b) { return table.parting(a, b).second < 0; });

  if (levels_.empty()) root_.first = entries[0];
  for (std::size_t at = 0; at < order.size(); ++at) {
    for (std::size_t depth = at == 0 ? 0 : table.parting(order[at - 1], order[at]).first;
         depth < levels_.size(); ++depth) {
      const auto& [value, key] = table.at(order[at], depth);
      add_branch(depth, value, key, entries[order[at]]);
    }
  }
}

// Under the last branch of the level above.
void EntryTree::add_branch(std::size_t depth, Scalar value, std::int64_t key, std::size_t entry) {
  Level& level = levels_[depth];
  const auto size = value.as<double>();
  const bool has_sibling =
      (depth == 0 ? root_ : levels_[depth - 1].branches.back().children).count++ > 0;
  if (has_sibling && depth >= exact_levels_)
    level.keys.back() = key_of(boundary(level.branches.back().size, size));
  level.keys.push_back(key);
  if (depth < exact_levels_) level.values.push_back(value);
  const std::size_t first = depth + 1 < levels_.size() ? levels_[depth + 1].keys.size() : entry;
  level.branches.push_back({{static_cast<std::uint32_t>(first)}, size});
}

}  // namespace tunewright
