#include "tuner/tunings/loss_trees.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <optional>
#include <tuple>

#include "tuner/judge/random_bits.h"

namespace tunewright::inline tuning {
namespace {

using tunings::detail::RuleNode;
using Numbers = std::vector<double>;

class Dice {
 public:
  std::size_t below(std::size_t count) { return random_bits(1, throws_++) % count; }
  double fraction() { return static_cast<double>(below(1 << 30)) / (1 << 30); }

 private:
  std::uint64_t throws_ = 0;
};

// As in RuleNode.
struct Ratio {
  std::uint32_t over, under;
};

// Of the axes that vary. Among many axes, only single ones, pairs and the product of all.
std::vector<Ratio> ratios_for(std::span<const MeasuredSize> measured) {
  std::uint32_t usable = 0;
  for (std::size_t axis = 0; axis < measured[0].logs.size(); ++axis) {
    const auto is_unknown = [&](const MeasuredSize& size) { return std::isnan(size.logs[axis]); };
    const auto differs = [&](const MeasuredSize& size) {
      return size.logs[axis] != measured[0].logs[axis];
    };
    if (std::ranges::none_of(measured, is_unknown) && std::ranges::any_of(measured, differs))
      usable |= 1U << axis;
  }
  std::vector<Ratio> ratios;
  for (std::uint32_t over = 1; over <= usable; ++over) {
    for (std::uint32_t under = 0; under < over; ++under) {
      const std::uint32_t both = over | under;
      if ((over & under) == 0 && (both & ~usable) == 0 &&
          (std::popcount(usable) <= 4 || std::popcount(both) <= 2 || over == usable))
        ratios.push_back({over, under});
    }
  }
  return ratios;
}

struct Example {
  Numbers features;  // the log of each ratio
  Numbers losses;
};

Numbers features_of(const Numbers& logs, std::span<const Ratio> ratios) {
  Numbers features;
  for (const auto& [over, under] : ratios) {
    double& sum = features.emplace_back();
    for (std::size_t axis = 0; axis < logs.size(); ++axis) {
      if ((over >> axis & 1) != 0) sum += logs[axis];
      if ((under >> axis & 1) != 0) sum -= logs[axis];
    }
  }
  return features;
}

struct TreeShape {
  std::size_t tries;  // random tests, of which a node takes the best
  std::size_t smallest_leaf;
  int depth;
  bool chooses = false;  // whether only the best choice matters, or every loss is to be predicted
};

class Tree {
 public:
  struct Node {
    Numbers mean_losses;
    std::size_t examples = 0;
    std::size_t feature = 0;
    double threshold = 0;
    std::size_t first_child = 0;  // 0 for a leaf
  };

  Tree(std::span<const Example> examples, const TreeShape& shape, Dice& dice)
      : nodes(1), shape_(shape), dice_(dice) {
    std::vector<const Example*> all;
    all.reserve(examples.size());
    for (const Example& example : examples) all.push_back(&example);
    grow(0, all, shape.depth);
  }

  const Numbers& predict(const Numbers& features) const {
    const Node* node = nodes.data();
    while (node->first_child != 0)
      node = &nodes[node->first_child + (features[node->feature] > node->threshold ? 1 : 0)];
    return node->mean_losses;
  }

  // Drops the tests that save less than `price`, and gives the summed loss that is left.
  double prune(std::size_t at, double price) {
    Node& node = nodes[at];
    const double as_leaf = std::ranges::min(node.mean_losses) * static_cast<double>(node.examples);
    if (node.first_child == 0) return as_leaf;
    const double as_test =
        price + prune(node.first_child, price) + prune(node.first_child + 1, price);
    if (as_leaf <= as_test) node.first_child = 0;
    return std::min(as_leaf, as_test);
  }

  std::vector<Node> nodes;

 private:
  using Group = std::span<const Example*>;

  static void add(Numbers& sums, const Numbers& losses) {
    std::ranges::transform(sums, losses, sums.begin(), std::plus());
  }

  // Higher for a side whose examples agree.
  double merit(const Numbers& sums, std::size_t count) const {
    const double evenness = std::inner_product(sums.begin(), sums.end(), sums.begin(), 0.0) /
                            static_cast<double>(count);
    // Evenness decides among tests that save nothing themselves, but prepare others.
    return shape_.chooses ? 0.1 * evenness - std::ranges::min(sums) : evenness;
  }

  // Nothing where a side would be too small.
  std::optional<double> merit_of_test(Group group, const Numbers& sums, std::size_t feature,
                                      double threshold) {
    below_.assign(sums.size(), 0);
    std::size_t count = 0;
    for (const Example* example : group) {
      if (example->features[feature] > threshold) continue;
      add(below_, example->losses);
      ++count;
    }
    if (std::min(count, group.size() - count) < shape_.smallest_leaf) return std::nullopt;
    const double of_below = merit(below_, count);
    std::ranges::transform(sums, below_, below_.begin(), std::minus());
    return of_below + merit(below_, group.size() - count);
  }

  // Anywhere in the feature's range, or for a tree that chooses, where its examples are dense.
  double draw_threshold(Group group, std::size_t feature) {
    const auto value = [&](const Example* example) { return example->features[feature]; };
    const auto [low, high] =
        shape_.chooses
            ? std::ranges::minmax(
                  {group[dice_.below(group.size())], group[dice_.below(group.size())]}, {}, value)
            : std::ranges::minmax(group, {}, value);
    return std::lerp(value(low), value(high), dice_.fraction());
  }

  void grow(std::size_t at, Group group, int depth) {
    Node node{Numbers(group[0]->losses.size()), group.size()};
    Numbers& sums = node.mean_losses;
    for (const Example* example : group) add(sums, example->losses);
    std::optional<double> best;
    const bool may_split = depth > 0 && group.size() >= 2 * shape_.smallest_leaf;
    for (std::size_t i = 0; may_split && i < shape_.tries; ++i) {
      const std::size_t feature = dice_.below(group[0]->features.size());
      const double threshold = draw_threshold(group, feature);
      const std::optional<double> merit = merit_of_test(group, sums, feature, threshold);
      if (merit > best)
        std::tie(best, node.feature, node.threshold) = std::tie(merit, feature, threshold);
    }
    for (double& sum : sums) sum /= static_cast<double>(group.size());
    if (best) node.first_child = nodes.size();
    nodes[at] = node;
    if (!best) return;
    nodes.resize(nodes.size() + 2);
    const auto above = std::ranges::stable_partition(group, [&](const Example* example) {
      return example->features[node.feature] <= node.threshold;
    });
    grow(node.first_child, group.first(group.size() - above.size()), depth - 1);
    grow(node.first_child + 1, above, depth - 1);
  }

  TreeShape shape_;
  Dice& dice_;
  Numbers below_;
};

// Each lies near a measured size, on the way to another or a little the opposite way.
std::vector<Example> make_up_sizes(std::span<const MeasuredSize> measured,
                                   std::span<const Ratio> ratios, Dice& dice) {
  std::vector<Example> made_up(std::min<std::size_t>(3000, 100 * measured.size()));
  for (Example& example : made_up) {
    Numbers logs = measured[dice.below(measured.size())].logs;
    const Numbers& other = measured[dice.below(measured.size())].logs;
    const double way = std::lerp(-0.25, 0.5, dice.fraction());
    for (std::size_t axis = 0; axis < logs.size(); ++axis)
      logs[axis] =
          std::lerp(logs[axis], other[axis], way) + std::lerp(-0.25, 0.25, dice.fraction());
    example = {features_of(logs, ratios), Numbers(measured[0].losses.size())};
  }
  return made_up;
}

// Sets the losses of `asked`.
void predict_by_forest(std::span<const MeasuredSize> measured, std::span<const Ratio> ratios,
                       std::span<Example> asked, Dice& dice) {
  constexpr std::size_t kTrees = 64;
  std::vector<Example> known;
  for (const auto& [logs, losses] : measured) {
    known.push_back({features_of(logs, ratios), losses});
    for (double& loss : known.back().losses) loss = std::min(loss, kHopelessLoss);
  }
  for (std::size_t i = 0; i < kTrees; ++i) {
    const Tree tree(known, {.tries = ratios.size(), .smallest_leaf = 1 + i % 2, .depth = 32}, dice);
    for (auto& [features, losses] : asked) {
      const Numbers& predicted = tree.predict(features);
      for (std::size_t choice = 0; choice < losses.size(); ++choice)
        losses[choice] += predicted[choice] / kTrees;
    }
  }
}

}  // namespace

std::vector<RuleNode> learn_tree(std::span<const MeasuredSize> measured) {
  const std::vector<Ratio> ratios = ratios_for(measured);
  if (ratios.empty()) return {};
  Dice dice;
  std::vector<Example> examples = make_up_sizes(measured, ratios, dice);
  predict_by_forest(measured, ratios, examples, dice);
  const std::size_t tries = std::min<std::size_t>(32 * ratios.size(), 160);
  Tree tree(examples, {.tries = tries, .smallest_leaf = 4, .depth = 9, .chooses = true}, dice);
  constexpr double kMeanLossWorthATest = 3e-5;
  tree.prune(0, kMeanLossWorthATest * static_cast<double>(examples.size()));

  std::vector<RuleNode> rule;
  std::vector<std::size_t> order{0};
  for (std::size_t i = 0; i < order.size(); ++i) {
    const Tree::Node& node = tree.nodes[order[i]];
    if (node.first_child == 0) {
      const auto best = std::ranges::min_element(node.mean_losses) - node.mean_losses.begin();
      rule.push_back({0, 0, static_cast<std::uint32_t>(best), 0});
      continue;
    }
    const auto [over, under] = ratios[node.feature];
    rule.push_back(
        {over, under, static_cast<std::uint32_t>(order.size()), std::exp(node.threshold)});
    order.insert(order.end(), {node.first_child, node.first_child + 1});
  }
  return rule;
}

}  // namespace tunewright::inline tuning
