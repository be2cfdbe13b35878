#include "tuner/tunings/learn_rules.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "tuner/cache/rules.h"
#include "tuner/evaluate/spans.h"
#include "tuner/tunings/loss_trees.h"

namespace tunewright::inline tuning {
namespace {

using tunings::detail::RuleNode;
using Choices = std::map<std::optional<NamedValues>, std::size_t>;  // the winners, numbered

constexpr std::size_t kFewestSizes = 4, kMostFolds = 16;
constexpr double kLeastGain = 1.002;

// One tuned workload, and how each of the group's winners did there.
struct TunedSize {
  const CacheEntry* entry;
  const std::vector<Standing>* standings;
  std::size_t winner = 0;
  std::vector<double> sizes;
  std::vector<std::optional<double>> losses;  // as in MeasuredSize; nothing where it was not timed

  void read_losses(const Choices& choices) {
    std::vector<const Standing*> found(choices.size());
    for (const Standing& standing : *standings) {
      if (const auto choice = choices.find(standing.configuration); choice != choices.end())
        found[choice->second] = &standing;
    }
    losses.resize(choices.size());
    if (found[winner] == nullptr || !found[winner]->time_ms) return;
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (found[i] == nullptr) continue;
      // The winner was confirmed, so a lower time in the search was luck.
      losses[i] = found[i]->time_ms
                      ? std::max(std::log(*found[i]->time_ms / *found[winner]->time_ms), 0.0)
                      : kHopelessLoss;
    }
  }

  std::size_t leaf_of(const std::vector<RuleNode>& tree) const {
    return tunings::detail::apply_rule(tree.data(), sizes.size(),
                                       [&](std::size_t i) { return sizes[i]; });
  }
};

class RuleLearner {
 public:
  RuleLearner(const KernelDefinition& kernel, std::vector<TunedSize> rows)
      : kernel_(kernel), rows_(std::move(rows)) {
    for (TunedSize& row : rows_) {
      row.winner = choices_.try_emplace(row.entry->parameters, choices_.size()).first->second;
      for (std::size_t axis = 0; axis < kernel.axes.size(); ++axis) {
        if (kernel.axes[axis].match == "nearest")
          row.sizes.push_back(to_double(row.entry->workload[axis].second));
      }
    }
    for (TunedSize& row : rows_) row.read_losses(choices_);
  }

  bool has_enough() const {
    std::size_t measured = 0;
    for (const TunedSize& row : rows_)
      measured += row.losses.size() - std::ranges::count(row.losses, std::optional<double>());
    return choices_.size() > 1 && 2 * measured >= rows_.size() * choices_.size() &&
           rows_[0].sizes.size() <= tunings::detail::kMostRuleAxes;
  }

  // The rule's slowdown and the nearest entry's, as a look-up would serve them, on the rows where
  // both choices were timed.
  std::optional<std::pair<double, double>> cross_validate() const {
    const std::size_t folds = std::min(rows_.size(), kMostFolds);
    double of_rule = 0, of_nearest = 0, count = 0;
    for (std::size_t fold = 0; fold < folds; ++fold) {
      std::vector<TunedSize> shown, hidden;
      for (std::size_t i = 0; i < rows_.size(); ++i)
        (i % folds == fold ? hidden : shown).push_back(rows_[i]);
      const std::vector<RuleNode> tree = learn_from(shown);
      for (const TunedSize& row : hidden) {
        const TunedSize& nearest =
            *std::ranges::min_element(shown, {}, [&](const TunedSize& other) {
              return serves(other, row)
                         ? distance_between(kernel_, row.entry->workload, other.entry->workload)
                         : HUGE_VAL;
            });
        const TunedSize& chosen = tree.empty() ? nearest : shown[row.leaf_of(tree)];
        const auto loss = row.losses[(serves(chosen, row) ? chosen : nearest).winner];
        if (!serves(nearest, row) || !loss || !row.losses[nearest.winner]) continue;
        of_rule += *loss;
        of_nearest += *row.losses[nearest.winner];
        ++count;
      }
    }
    if (2 * count < static_cast<double>(rows_.size())) return std::nullopt;
    return std::pair{std::exp(of_rule / count), std::exp(of_nearest / count)};
  }

  std::vector<RuleNode> learn() const { return learn_from(rows_); }

 private:
  bool serves(const TunedSize& tuned, const TunedSize& asked) const {
    return covers(kernel_, tuned.entry->workload, tuned.entry->span, asked.entry->workload);
  }

  // Its leaves are positions in `rows`. What was not timed on a row counts as its worst, and what
  // won on none of them is no choice.
  std::vector<RuleNode> learn_from(const std::vector<TunedSize>& rows) const {
    constexpr double kLeastUnknownLoss = 0.1;
    std::set<std::size_t> have_won;
    for (const TunedSize& row : rows) have_won.insert(row.winner);
    const std::vector<std::size_t> winners(have_won.begin(), have_won.end());
    std::vector<MeasuredSize> measured;
    for (const TunedSize& row : rows) {
      MeasuredSize& size = measured.emplace_back();
      for (const double value : row.sizes) size.logs.push_back(value > 0 ? std::log(value) : NAN);
      const double worst = std::max(std::ranges::max(row.losses).value_or(0), kLeastUnknownLoss);
      for (const std::size_t winner : winners)
        size.losses.push_back(row.losses[winner].value_or(worst));
    }
    return with_entries(learn_tree(measured), winners, rows);
  }

  // A leaf gets the row with its winner that serves most of the rows in it; of several, the
  // largest.
  std::vector<RuleNode> with_entries(std::vector<RuleNode> tree,
                                     const std::vector<std::size_t>& winners,
                                     const std::vector<TunedSize>& rows) const {
    std::vector<RuleNode> numbered = tree;
    for (std::uint32_t i = 0; i < tree.size(); ++i) {
      if (tree[i].is_leaf()) numbered[i].next = i;
    }
    std::vector<std::vector<const TunedSize*>> inside(tree.size());
    for (std::size_t i = 0; !tree.empty() && i < rows.size(); ++i)
      inside[rows[i].leaf_of(numbered)].push_back(&rows[i]);
    for (std::size_t i = 0; i < tree.size(); ++i) {
      if (!tree[i].is_leaf()) continue;
      const auto merit = [&](const TunedSize& row) {
        const auto is_served = [&](const TunedSize* other) { return serves(row, *other); };
        return row.winner == winners[tree[i].next] ? std::ranges::count_if(inside[i], is_served)
                                                   : -1;
      };
      tree[i].next = static_cast<std::uint32_t>(
          &*std::ranges::max_element(rows.rbegin(), rows.rend(), {}, merit) - rows.data());
    }
    return tree;
  }

  const KernelDefinition& kernel_;
  std::vector<TunedSize> rows_;
  Choices choices_;
};

}  // namespace

std::vector<UntunedLoss> learn_rules(Winners& winners) {
  std::vector<UntunedLoss> losses;
  if (winners.standings.empty()) return losses;
  for (const CachedKernel& kernel : winners.cache.kernels) {
    for (const auto& [group, entries] : group_by_exact_axes(kernel)) {
      SizeRule rule{group.kernel, group.device};
      std::vector<TunedSize> rows;
      for (const CacheEntry* entry : entries) {
        const auto known = winners.standings.find({group.kernel, group.device, entry->workload});
        if (known == winners.standings.end()) continue;
        rule.members.push_back({entry->workload, entry->parameters});
        rows.push_back({entry, &known->second});
      }
      if (rows.size() < kFewestSizes) continue;
      const RuleLearner learner(kernel.definition, std::move(rows));
      const auto slowdowns = learner.has_enough() ? learner.cross_validate() : std::nullopt;
      if (!slowdowns) continue;
      std::tie(rule.slowdown, rule.nearest_slowdown) = *slowdowns;
      const bool is_better = rule.slowdown * kLeastGain < rule.nearest_slowdown;
      losses.push_back(
          {group, rule.members.size(), rule.nearest_slowdown, rule.slowdown, is_better});
      drop_rules_that_overlap(winners.cache, rule);
      if (!is_better) continue;
      rule.nodes = learner.learn();
      winners.cache.rules.push_back(std::move(rule));
    }
  }
  return losses;
}

}  // namespace tunewright::inline tuning
