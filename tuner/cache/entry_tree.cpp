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

EntryTree::EntryTree(const CacheFile& file, const CacheFile::Kernel& kernel,
                     const std::vector<std::size_t>& entries) {
  const std::vector<CachedAxis>& axes = kernel.definition.axes;
  for (const bool nearest : {false, true}) {
    if (nearest) exact_levels_ = levels_.size();
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      if ((axes[axis].match == "nearest") == nearest) levels_.push_back({axis});
    }
  }
  const std::size_t depths = levels_.size();
  const auto value = [&](std::size_t i, std::size_t depth) {
    return file.row(kernel, entries[i]).value(levels_[depth].axis);
  };
  std::vector<std::int64_t> keys(entries.size() * depths);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    for (std::size_t depth = 0; depth < depths; ++depth)
      keys[i * depths + depth] = depth < exact_levels_ ? key_of(value(i, depth)).first
                                                       : key_of(value(i, depth).as<double>());
  }
  // The first level on which two differ, and the sign of the difference.
  const auto parting = [&](std::size_t a, std::size_t b) -> std::pair<std::size_t, int> {
    for (std::size_t depth = 0; depth < depths; ++depth) {
      int sign = scalar::sign_of_difference(keys[a * depths + depth], keys[b * depths + depth]);
      if (sign == 0 && depth < exact_levels_)
        sign = scalar::order(value(a, depth), value(b, depth));
      if (sign != 0) return {depth, sign};
    }
    return {depths, 0};
  };
  std::vector<std::size_t> order(entries.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order,
                           [&](std::size_t a, std::size_t b) { return parting(a, b).second < 0; });

  if (depths == 0) root_.first = entries[0];
  for (std::size_t at = 0; at < order.size(); ++at) {
    const std::size_t i = order[at];
    for (std::size_t depth = at == 0 ? 0 : parting(order[at - 1], i).first; depth < depths;
         ++depth) {
      Level& level = levels_[depth];
      const double size = value(i, depth).as<double>();
      const bool has_sibling =
          (depth == 0 ? root_ : levels_[depth - 1].branches.back().children).count++ > 0;
      if (has_sibling && depth >= exact_levels_)
        level.keys.back() = key_of(boundary(level.branches.back().size, size));
      level.keys.push_back(keys[i * depths + depth]);
      if (depth < exact_levels_) level.values.push_back(value(i, depth));
      const std::size_t first = depth + 1 < depths ? levels_[depth + 1].keys.size() : entries[i];
      level.branches.push_back({{static_cast<std::uint32_t>(first)}, size});
    }
  }
}

}  // namespace tunewright
