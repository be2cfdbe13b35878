#include "tuner/cache/entry_tree.h"

namespace tunewright {

// `entries` is not empty.
EntryTree::EntryTree(const CacheFile& file, const CacheFile::Kernel& kernel,
                     std::vector<std::size_t> entries) {
  const std::vector<CachedAxis>& axes = kernel.definition.axes;
  for (const bool nearest : {false, true}) {
    if (nearest) exact_levels_ = levels_.size();
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      if ((axes[axis].match == "nearest") == nearest) levels_.push_back({axis});
    }
  }
  const auto key = [&](std::size_t entry, std::size_t depth) {
    const Scalar value = file.row(kernel, entry).value(levels_[depth].axis);
    return depth < exact_levels_ ? value : Scalar::of(value.as<double>());
  };
  const auto parting = [&](std::size_t a, std::size_t b) {
    std::size_t depth = 0;
    while (depth < levels_.size() && scalar::order(key(a, depth), key(b, depth)) == 0) ++depth;
    return depth;
  };
  const auto precedes = [&](std::size_t a, std::size_t b) {
    const std::size_t depth = parting(a, b);
    return depth < levels_.size() ? scalar::order(key(a, depth), key(b, depth)) < 0 : a < b;
  };
  if (!std::ranges::is_sorted(entries, precedes)) std::ranges::sort(entries, precedes);

  if (levels_.empty()) root_.first = entries[0];
  for (std::size_t i = 0; i < entries.size(); ++i) {
    for (std::size_t depth = i == 0 ? 0 : parting(entries[i - 1], entries[i]);
         depth < levels_.size(); ++depth) {
      ++(depth == 0 ? root_ : levels_[depth - 1].branches.back()).count;
      const std::size_t first =
          depth + 1 < levels_.size() ? levels_[depth + 1].branches.size() : entries[i];
      levels_[depth].branches.push_back({key(entries[i], depth), first, 0});
    }
  }
}

}  // namespace tunewright
