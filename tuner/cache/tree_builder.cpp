#include "tuner/cache/tree_builder.h"

#include <algorithm>

namespace tunewright {
namespace {

using tunings::detail::EntryTree;
using tunings::detail::NodeRange;

// Where `high` becomes the nearer. With a size that is not positive, it only says where a walk
// starts.
double boundary(double low, double high) {
  return low > 0 ? std::clamp(std::sqrt(low * high), low, high) : low;
}

}  // namespace

TreeBuilder::TreeBuilder(const std::vector<CachedAxis>& kernel_axes) {
  for (const bool nearest : {false, true}) {
    if (nearest) exact_axes = axes.size();
    for (std::size_t axis = 0; axis < kernel_axes.size(); ++axis) {
      if ((kernel_axes[axis].match == "nearest") == nearest) axes.push_back(axis);
    }
  }
}

NodeRange TreeBuilder::add(std::span<const std::size_t> entries, const ValueOf& value_of) {
  std::vector<Row> rows;
  rows.reserve(entries.size());
  for (const std::size_t entry : entries) rows.push_back({entry});
  return rows.empty() ? NodeRange{} : add_level(0, rows, value_of);
}

NodeRange TreeBuilder::add_level(std::size_t level, std::span<Row> rows, const ValueOf& value_of) {
  if (level == axes.size()) return {static_cast<std::uint32_t>(rows[0].entry), 1};
  const bool is_exact = level < exact_axes;
  for (Row& row : rows) {
    row.value = value_of(row.entry, axes[level]);
    row.key =
        is_exact ? EntryTree::key_of(row.value).first : EntryTree::key_of(row.value.as<double>());
  }
  const auto is_before = [&](const Row& a, const Row& b) {
    return a.key != b.key ? a.key < b.key : is_exact && scalar::order(a.value, b.value) < 0;
  };
  if (!std::ranges::is_sorted(rows, is_before)) std::ranges::stable_sort(rows, is_before);

  const std::size_t first = nodes.size();
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (i > 0 && !is_before(rows[i - 1], rows[i])) continue;
    const auto size = rows[i].value.as<double>();
    if (i > 0 && !is_exact) keys.back() = EntryTree::key_of(boundary(nodes.back().size, size));
    starts.push_back(i);
    keys.push_back(rows[i].key);
    nodes.push_back({{}, size});
    values.push_back(rows[i].value);
  }
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const std::size_t end = i + 1 < starts.size() ? starts[i + 1] : rows.size();
    const NodeRange children =
        add_level(level + 1, rows.subspan(starts[i], end - starts[i]), value_of);
    nodes[first + i].children = children;
  }
  return {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(starts.size())};
}

}  // namespace tunewright
