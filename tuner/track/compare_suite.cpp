// A change is claimed in one of two ways: it is many standard errors wide, or it is large and its
// repetitions lie apart. Noise with two levels can pass either test. So repetitions are also dealt
// out to the two runs at random, and a claim falls if such deals make its like too often.
#include <algorithm>
#include <cmath>
#include <random>

#include "tuner/judge/statistics.h"
#include "tuner/track/difference.h"

namespace tunewright::track {
namespace {

// Of an unchanged suite's chance of 5% to fail, this much goes to each of the two ways.
constexpr double kSuiteChance = 0.02;
constexpr double kIntervalChance = 0.005;
constexpr double kLeastLargeRatio = 1.5;
constexpr double kLeastLargeRatioUndealt = 5;  // with no repetitions to deal
constexpr std::size_t kDeals = 400;

// How one deal of a benchmark's repetitions looks.
struct Deal {
  double shift = 0;
  double t = 0;
  double rank_share = 0;  // of the pairs of an old and a new repetition, those with the new slower

  Deal mirrored() const { return {-shift, -t, 1 - rank_share}; }
};

Deal deal_of(std::span<const double> before, std::span<const double> after) {
  const Difference difference = difference_of(before, after);
  double slower = 0;
  for (const double time : after) {
    const auto [first, last] = std::ranges::equal_range(before, time);
    slower += static_cast<double>((first - before.begin()) + (last - before.begin())) / 2;
  }
  return {difference.shift, difference.t(),
          slower / static_cast<double>(before.size() * after.size())};
}

// The true deal, and then others: all of them if they are few. Nothing without repetitions.
std::vector<Deal> deals_of(const ResultPair& pair, std::mt19937& random) {
  std::vector<double> before = sorted_logs(pair.before), after = sorted_logs(pair.after), all;
  if (std::min(before.size(), after.size()) < 2) return {};
  std::vector<Deal> deals{deal_of(before, after)};
  std::ranges::merge(before, after, std::back_inserter(all));
  std::vector<char> is_new(before.size(), 0);
  is_new.resize(all.size(), 1);
  const bool all_fit = all.size() <= 10;
  for (bool more = true; more;) {
    if (!all_fit) std::ranges::shuffle(is_new, random);
    before.clear();
    after.clear();
    for (std::size_t i = 0; i < all.size(); ++i)
      (is_new[i] != 0 ? after : before).push_back(all[i]);
    deals.push_back(deal_of(before, after));
    more = all_fit ? std::ranges::next_permutation(is_new).found : deals.size() <= kDeals;
  }
  return deals;
}

class SuiteJudge {
 public:
  SuiteJudge(const std::vector<ResultPair>& pairs, double threshold_percent)
      : pairs_(pairs), threshold_(threshold_percent), deals_(pairs.size()) {
    for (const ResultPair& pair : pairs) differences_.push_back(difference_of(pair));
    variances_ = variances_within_suite(differences_);
    for (std::size_t i = 0; i < pairs.size(); ++i) claims_.push_back(claim_of(i));
  }

  Comparison compare(std::size_t i) {
    const auto& [before, after] = pairs_[i];
    Comparison result{after.name, before.metrics.at(kRealTime), after.metrics.at(kRealTime)};
    const double shift = differences_[i].shift, width = margin(i, kIntervalChance);
    result.percent = 100 * (result.new_ns / result.old_ns - 1);
    result.low_percent = 100 * std::expm1(shift - width);
    result.high_percent = 100 * std::expm1(shift + width);
    result.noise_assumed = differences_[i].noise_assumed;
    result.below_clock = std::max(result.old_ns, result.new_ns) <= kLeastNanoseconds;
    if (stands(i, Claim::precise) || stands(i, Claim::large)) {
      result.verdict = shift > 0 ? Verdict::slower : Verdict::faster;
    } else if (result.low_percent > -threshold_ && result.high_percent < threshold_ &&
               !result.below_clock) {
      result.verdict = Verdict::same;
    }
    return result;
  }

 private:
  struct Claim {
    enum Way : std::uint8_t { precise, large };
    std::array<bool, 2> made{};
  };

  double margin(std::size_t i, double chance) {
    const double freedom = std::floor(std::min(variances_[i].freedom, 100.0) * 4) / 4;
    double& quantile = quantiles_[{chance, freedom}];
    if (quantile == 0) quantile = student_quantile(chance, freedom);
    return quantile * std::sqrt(variances_[i].value);
  }

  const std::vector<Deal>& deals(std::size_t i) {
    if (deals_[i].empty()) deals_[i] = deals_of(pairs_[i], random_);
    return deals_[i];
  }

  // The true deal, seen as a slowdown.
  Deal observed(std::size_t i) {
    return differences_[i].shift > 0 ? deals(i)[0] : deals(i)[0].mirrored();
  }

  // The share of benchmark `j`'s deals that pass a test, in either direction alike.
  template <class Test>
  double share_of_deals(std::size_t j, Test passes) {
    if (deals(j).empty()) return 0;
    double count = 0;
    for (const Deal& deal : std::span(deals(j)).subspan(1))
      count += passes(deal.shift > 0 ? deal : deal.mirrored()) ? 1 : 0;
    return count / 2 / static_cast<double>(deals(j).size() - 1);
  }

  Claim claim_of(std::size_t i) {
    const double shift = differences_[i].shift, ratio = std::exp(std::abs(shift));
    if (100 * std::abs(std::expm1(shift)) < threshold_) return {};
    const double chance =
        std::min(kIntervalChance, kSuiteChance / static_cast<double>(pairs_.size()));
    Claim claim{{std::abs(shift) > margin(i, chance), false}};
    if (deals(i).empty()) {
      claim.made[Claim::large] = ratio >= kLeastLargeRatioUndealt;
      return claim;
    }
    const Deal seen = observed(i);
    const double rank_chance =
        share_of_deals(i, [&](const Deal& deal) { return deal.rank_share >= seen.rank_share; });
    // The larger the change, the less its repetitions need to lie apart.
    claim.made[Claim::large] = ratio >= kLeastLargeRatio && rank_chance <= kSuiteChance * ratio;
    // Three repetitions on each side can be dealt in twenty ways.
    claim.made[Claim::precise] &= seen.rank_share == 1 || share_of_deals(i, [&](const Deal& deal) {
                                                            return deal.t >= 0.8 * seen.t;
                                                          }) <= 0.05;
    return claim;
  }

  // Whether the benchmarks that claim nothing would seldom give the like of this claim by chance.
  bool stands(std::size_t i, Claim::Way way) {
    if (!claims_[i].made[way]) return false;
    if (deals(i).empty())
      return way == Claim::large || !differences_[i].noise_assumed || outnumbers_opposites(i);
    const Deal seen = observed(i);
    const auto is_like = [&](const Deal& deal) {
      if (deal.shift < 0.7 * seen.shift || deal.shift > 2 * seen.shift) return false;
      return way == Claim::precise ? deal.t >= 0.5 * seen.t : deal.rank_share >= seen.rank_share;
    };
    double expected = 0;
    for (std::size_t j = 0; j < pairs_.size() && expected <= kSuiteChance; ++j) {
      if (claims_[j].made == Claim().made && reach_of(j) >= 0.7 * seen.shift)
        expected += share_of_deals(j, is_like);
    }
    return expected <= kSuiteChance;
  }

  // With no repetitions to deal, noise shows in changes of a like size in the other direction.
  bool outnumbers_opposites(std::size_t i) const {
    std::size_t alike = 0, opposite = 0;
    for (const Difference& other : differences_) {
      const double share = other.shift / differences_[i].shift;
      if (std::abs(share) >= 0.5 && std::abs(share) <= 2) ++(share > 0 ? alike : opposite);
    }
    const bool is_alone = opposite == 0 || alike + opposite <= 3;
    return is_alone || sign_test(alike, alike + opposite) <= kIntervalChance;
  }

  // No deal of its repetitions gives a larger shift.
  double reach_of(std::size_t j) const {
    const auto& [before, after] = pairs_[j];
    if (before.times_ns.empty() || after.times_ns.empty()) return 0;
    const auto [old_low, old_high] = std::ranges::minmax(before.times_ns);
    const auto [new_low, new_high] = std::ranges::minmax(after.times_ns);
    return std::log(std::max(old_high, new_high) / std::min(old_low, new_low));
  }

  const std::vector<ResultPair>& pairs_;
  double threshold_;
  std::vector<Difference> differences_;
  std::vector<Variance> variances_;
  std::vector<Claim> claims_;
  std::vector<std::vector<Deal>> deals_;  // made when first needed
  std::mt19937 random_;
  std::map<std::pair<double, double>, double> quantiles_;
};

}  // namespace

std::vector<Comparison> compare_suite(const std::vector<ResultPair>& pairs,
                                      double threshold_percent) {
  SuiteJudge judge(pairs, threshold_percent);
  std::vector<Comparison> comparisons;
  comparisons.reserve(pairs.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) comparisons.push_back(judge.compare(i));
  return comparisons;
}

}  // namespace tunewright::track
