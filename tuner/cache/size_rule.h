// A decision tree that chooses among a kernel's winners for sizes that were never tuned. Generated
// headers hold a copy.
#ifndef TUNEWRIGHT_SIZE_RULE_H
#define TUNEWRIGHT_SIZE_RULE_H

#include <array>
#include <cstddef>
#include <cstdint>
#include <tuple>

namespace tunewright::tunings::detail {

inline constexpr std::size_t kMostRuleAxes = 6;

// It tests a product of sizes over another, such as `rows * longest / nonzeros <= threshold`. Bit i
// of `over` and `under` stands for the i-th nearest axis. A leaf has no bits.
struct RuleNode {
  std::uint32_t over;
  std::uint32_t under;
  // The node that follows if the test holds; if not, the one after that. Of a leaf, its choice.
  std::uint32_t next;
  double threshold;

  bool is_leaf() const { return (over | under) == 0; }
};

inline bool operator==(const RuleNode& a, const RuleNode& b) {
  return std::tie(a.over, a.under, a.next, a.threshold) ==
         std::tie(b.over, b.under, b.next, b.threshold);
}

// `size_of(i)` is the asked value of the i-th nearest axis.
template <class SizeOf>
std::uint32_t apply_rule(const RuleNode* root, std::size_t axes, const SizeOf& size_of) {
  std::array<double, std::size_t{1} << kMostRuleAxes> products;  // by the bits of their axes
  products[0] = 1;
  for (std::size_t axis = 0, known = 1; axis != axes; ++axis, known *= 2) {
    const double size = size_of(axis);
    for (std::size_t i = 0; i != known; ++i) products[known + i] = products[i] * size;
  }
  const RuleNode* node = root;
  while (!node->is_leaf()) {
    const bool fails = products[node->over] > node->threshold * products[node->under];
    node = root + node->next + static_cast<std::size_t>(fails);
  }
  return node->next;
}

}  // namespace tunewright::tunings::detail

#endif
