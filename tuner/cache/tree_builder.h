#pragma once

#include <functional>
#include <span>

#include "tuner/cache/entry_tree.h"
#include "tuner/cache/tuning_cache.h"

namespace tunewright {

// Makes and owns the arrays of an EntryTree.
class TreeBuilder {
 public:
  // Names must outlive the builder.
  using ValueOf = std::function<Scalar(std::size_t entry, std::size_t axis)>;

  explicit TreeBuilder(const std::vector<CachedAxis>& axes);

  // Adds the entries of one device model, and gives their root.
  tunings::detail::NodeRange add(std::span<const std::size_t> entries, const ValueOf& value_of);

  tunings::detail::EntryTree tree() const {
    return {{axes.data(), axes.data() + exact_axes, axes.data() + axes.size()},
            keys.data(),
            nodes.data(),
            values.data()};
  }

  std::vector<std::size_t> axes;  // the exact ones first
  std::size_t exact_axes = 0;
  std::vector<std::int64_t> keys;
  std::vector<tunings::detail::TreeNode> nodes;
  std::vector<Scalar> values;

 private:
  struct Row {
    std::size_t entry;
    Scalar value;  // on the level that is being made
    std::int64_t key;
  };

  tunings::detail::NodeRange add_level(std::size_t level, std::span<Row> rows,
                                       const ValueOf& value_of);
};

}  // namespace tunewright
