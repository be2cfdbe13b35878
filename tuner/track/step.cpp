#include "tuner/track/step.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tuner/track/noise.h"

namespace tunewright::track {
namespace {

// What is believed before looking.
constexpr double kStepsPerRun = 0.01;

constexpr std::size_t kSmallestWindow = 16;
// A rank sum this far out is worth a look. A short level cannot get there however far away it lies,
// so nearly the most that it can reach will do.
constexpr double kClearScore = 3;
constexpr double kShareOfReach = 0.9;

// Around zero. Equal values share a rank.
std::vector<double> centred_ranks(std::span<const double> values) {
  std::vector<std::pair<double, std::size_t>> order;
  order.reserve(values.size());
  for (const double value : values) order.emplace_back(value, order.size());
  std::ranges::sort(order, {}, &std::pair<double, std::size_t>::first);
  std::vector<double> ranks(values.size());
  for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
    while (end < order.size() && order[end].first == order[first].first) ++end;
    const double rank = (static_cast<double>(first + end) - static_cast<double>(order.size())) / 2;
    for (std::size_t i = first; i < end; ++i) ranks[order[i].second] = rank;
  }
  return ranks;
}

struct Proposal {
  std::size_t begin, end, index;
  double score;
};

// For each split, how far out its rank sum is; or 0 where that is not clear.
std::vector<double> rank_scores(std::span<const double> values) {
  const std::vector<double> ranks = centred_ranks(values);
  const auto count = static_cast<double>(ranks.size());
  const double variance =
      std::inner_product(ranks.begin(), ranks.end(), ranks.begin(), 1e-9) / (count - 1);
  std::vector<double> scores(ranks.size());
  double sum = 0;
  for (std::size_t split = 1; split + kShortestLevel <= ranks.size(); ++split) {
    sum += ranks[split - 1];
    const double pairs = static_cast<double>(split * (ranks.size() - split));
    const double score = std::abs(sum) / std::sqrt(variance * pairs / count);
    const bool clear = score >= kClearScore || std::abs(sum) >= kShareOfReach * pairs / 2;
    if (clear && split >= kShortestLevel) scores[split] = score;
  }
  return scores;
}

// The likelihood of a step at each place over that at `split`, and zero too near either end.
std::vector<double> place_likelihoods(std::span<const double> values, const NoiseFit& fit,
                                      double tempering, std::size_t split, double& log_unit) {
  std::vector<double> logs(values.size() + 1);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double ratio = fit.noise.density(values[i]) / fit.noise.density(values[i] - fit.shift);
    logs[i + 1] = logs[i] + std::log(ratio) / tempering;
  }
  const double peak = *std::max_element(logs.begin() + kShortestLevel, logs.end() - kShortestLevel);
  log_unit = peak - logs[split];
  std::vector<double> likelihoods(values.size());
  for (std::size_t i = kShortestLevel; i + kShortestLevel <= values.size(); ++i) {
    likelihoods[i] = std::exp(logs[i] - peak);
  }
  return likelihoods;
}

std::size_t quantile_place(std::span<const double> cumulative, double share) {
  return std::ranges::lower_bound(cumulative, share * cumulative.back()) - cumulative.begin();
}

}  // namespace

// Windows of every size, so that a step is seen also where another lies near it. Each step is
// proposed by the window that shows it best.
std::vector<std::size_t> propose_steps(std::span<const double> values) {
  std::vector<Proposal> proposals;
  for (std::size_t size = kSmallestWindow; size < 2 * std::max(values.size(), kSmallestWindow);
       size *= 2) {
    for (std::size_t end = values.size(), begin = 1; begin > 0; end -= size / 2) {
      begin = end - std::min(end, size);
      const std::vector<double> scores = rank_scores(values.subspan(begin, end - begin));
      const auto best = std::ranges::max_element(scores);
      if (*best > 0) proposals.push_back({begin, end, begin + (best - scores.begin()), *best});
    }
  }
  std::ranges::stable_sort(proposals, std::greater(), &Proposal::score);
  std::vector<std::size_t> places;
  for (const Proposal& proposal : proposals) {
    const auto next = std::ranges::upper_bound(places, proposal.begin);
    if (next == places.end() || *next >= proposal.end) places.insert(next, proposal.index);
  }
  return places;
}

Step weigh_step(std::span<const double> values, std::size_t guess, double tempering) {
  NoiseFit fit = fit_noise(values, guess);
  double log_unit = 0;
  std::vector<double> likelihoods = place_likelihoods(values, fit, 1, guess, log_unit);
  const std::size_t split = std::ranges::max_element(likelihoods) - likelihoods.begin();
  if (split != guess) fit = fit_noise(values, split);

  likelihoods = place_likelihoods(values, fit, tempering, split, log_unit);
  std::partial_sum(likelihoods.begin(), likelihoods.end(), likelihoods.begin());

  const double gain = (fit.score - fit_noise(values, values.size(), &fit.noise).score) / tempering;
  const double price = price_of_shift(fit.shift, fit.shift_error * std::sqrt(tempering));
  return {.index = quantile_place(likelihoods, 0.5),
          .earliest = quantile_place(likelihoods, 0.025),
          .latest = quantile_place(likelihoods, 0.975),
          .shift = fit.shift,
          .evidence = gain + log_unit + std::log(likelihoods.back() * kStepsPerRun) - price,
          .ranks_agree = rank_scores(values)[split] > 0};
}

double redundancy(std::span<const double> residuals, std::size_t steps) {
  const std::vector<double> ranks = centred_ranks(residuals);
  const double correlation =
      std::inner_product(ranks.begin() + 1, ranks.end(), ranks.begin(), 0.0) /
      std::inner_product(ranks.begin(), ranks.end(), ranks.begin(), 1e-9);
  // Each fitted level and place hides some correlation, and a short series shows little of it.
  const auto count = static_cast<double>(ranks.size());
  const double sure = std::clamp(
      (correlation * count + 2 * static_cast<double>(steps) + 1) / (count + 30), 0.0, 0.8);
  return (1 + sure) / (1 - sure);
}

}  // namespace tunewright::track
