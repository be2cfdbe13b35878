#include "tuner/track/noise.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

namespace tunewright::track {
namespace {

// A mode is Student's t with five degrees of freedom, whose density needs no exponential.
constexpr double kFreedom = 5;
constexpr double kPeakDensity = 0.3796;
constexpr double kSpikeShare = 0.01;
// Without a floor, equal values would be infinitely likely.
constexpr double kLeastScale = 5e-4;
constexpr int kMostRounds = 12;

std::vector<double> without_shift(std::span<const double> values, std::size_t split, double shift) {
  std::vector<double> level(values.begin(), values.end());
  for (std::size_t i = split; i < level.size(); ++i) level[i] -= shift;
  return level;
}

double quantile(std::span<const double> values, double share) {
  std::vector<double> copy(values.begin(), values.end());
  const auto place = copy.begin() + std::lround(share * static_cast<double>(copy.size() - 1));
  std::ranges::nth_element(copy, place);
  return *place;
}

Noise::Mode mode_of(std::span<const double> values, double weight) {
  return {weight, quantile(values, 0.5), std::max(0.9 * robust_deviation(values), kLeastScale)};
}

// One mode where the values lie densest, and one for those that are far from there.
Noise with_second_mode(Noise noise, std::vector<double> values) {
  std::ranges::sort(values);
  const std::size_t span = std::max<std::size_t>(values.size() / 3, 1);
  std::size_t densest = 0;
  for (std::size_t i = 1; i + span < values.size(); ++i) {
    if (values[i + span] - values[i] < values[densest + span] - values[densest]) densest = i;
  }
  const double centre = values[densest + span / 2];
  const double scale = std::max(values[densest + span] - values[densest], kLeastScale);
  const auto count = static_cast<double>(values.size());
  std::erase_if(values, [&](double value) { return std::abs(value - centre) < 2 * scale; });
  if (values.size() < 2) return noise;
  const double share = static_cast<double>(values.size()) / count;
  noise.modes = {Noise::Mode{1 - share, centre, scale}, mode_of(values, share)};
  return noise;
}

// What the values on one side of the split say about one mode.
struct Pull {
  double count = 0;
  double weight = 0;
  double sum = 0;  // of distances from the centre
  double squares = 0;

  void add(double share, double closeness, double distance) {
    const double pull = share * closeness * ((kFreedom + 1) / kFreedom);
    count += share;
    weight += pull;
    sum += pull * distance;
    squares += pull * distance * distance;
  }
};
using Pulls = std::array<Pull, 2>;

// A mode with what every value needs of it worked out once.
struct Bell {
  explicit Bell(const Noise::Mode& mode)
      : centre(mode.centre),
        width(kFreedom * mode.scale * mode.scale),
        peak((1 - kSpikeShare) * mode.weight * kPeakDensity / mode.scale) {}

  double closeness(double value) const {
    return width / (width + (value - centre) * (value - centre));
  }
  double density(double near) const { return peak * near * near * near; }

  double centre, width, peak;
};

Pulls pulls_on(const Noise& noise, std::span<const double> values, double shift) {
  const Bell first(noise.modes[0]), second(noise.modes[1]);
  Pull on_first, on_second;
  for (const double shifted : values) {
    const double value = shifted - shift;
    const double near_first = first.closeness(value), near_second = second.closeness(value);
    const double of_first = first.density(near_first), of_second = second.density(near_second);
    const double per_density = 1 / (of_first + of_second + noise.spike_density(value));
    on_first.add(of_first * per_density, near_first, value - first.centre);
    on_second.add(of_second * per_density, near_second, value - second.centre);
  }
  return {on_first, on_second};
}

// One round of expectation and maximisation. Returns the largest move, in units of scale.
double improve(NoiseFit& fit, std::span<const double> values, std::size_t split,
               double usual_scale) {
  const Pulls before = pulls_on(fit.noise, values.first(split), 0);
  const Pulls after = pulls_on(fit.noise, values.subspan(split), fit.shift);
  const double total = before[0].count + before[1].count + after[0].count + after[1].count;
  double largest_move = 0, precision_before = 1e-9, precision_after = 1e-9, pull_after = 0;
  for (std::size_t m = 0; m < 2; ++m) {
    Noise::Mode& mode = fit.noise.modes[m];
    const double count = before[m].count + after[m].count;
    if (count < 1e-6) continue;
    const double sum = before[m].sum + after[m].sum;
    const double move = sum / (before[m].weight + after[m].weight);
    // One imagined value keeps a mode from shrinking onto a few that happen to agree.
    const double squares =
        before[m].squares + after[m].squares - move * sum + usual_scale * usual_scale;
    const double scale = std::max(std::sqrt(squares / (count + 1)), kLeastScale);
    largest_move =
        std::max({largest_move, std::abs(move) / scale, std::abs(scale - mode.scale) / scale});
    mode = {count / total, mode.centre + move, scale};
    precision_before += before[m].weight / (scale * scale);
    precision_after += after[m].weight / (scale * scale);
    pull_after += (after[m].sum - move * after[m].weight) / (scale * scale);
  }
  fit.shift += pull_after / precision_after;
  fit.shift_error =
      std::sqrt((1 / precision_before + 1 / precision_after) * (kFreedom + 3) / (kFreedom + 1));
  return largest_move;
}

// For its distance from the first, for its weight, and for its scale and being there at all.
double price_of_second_mode(const Noise& noise, double count) {
  if (noise.modes[1].weight == 0) return 0;
  double variance = 0;
  for (const Noise::Mode& mode : noise.modes) {
    variance += mode.scale * mode.scale / std::max(mode.weight * count, 1.0);
  }
  return price_of_shift(noise.modes[1].centre - noise.modes[0].centre, std::sqrt(variance)) +
         std::log(count) / 2 + 1.5;
}

NoiseFit refine(NoiseFit fit, std::span<const double> values, std::size_t split,
                double usual_scale) {
  for (int round = 0; round < kMostRounds; ++round) {
    if (improve(fit, values, split, usual_scale) < 0.02) break;
  }
  fit.score = -price_of_second_mode(fit.noise, static_cast<double>(values.size()));
  for (std::size_t i = 0; i < values.size(); ++i) {
    fit.score += std::log(fit.noise.density(values[i] - (i < split ? 0 : fit.shift)));
  }
  return fit;
}

}  // namespace

double Noise::spike_density(double value) const {
  const double distance = value - modes[0].centre;
  return kSpikeShare * std::numbers::inv_pi * spike_scale /
         (spike_scale * spike_scale + distance * distance);
}

double Noise::density(double value) const {
  const Bell first(modes[0]), second(modes[1]);
  return first.density(first.closeness(value)) + second.density(second.closeness(value)) +
         spike_density(value);
}

NoiseFit fit_noise(std::span<const double> values, std::size_t split, const Noise* hint) {
  const auto shift_at = [&](double share) {
    if (split == values.size()) return 0.0;
    return quantile(values.subspan(split), share) - quantile(values.first(split), share);
  };
  NoiseFit start{.shift = shift_at(0.5)};
  const std::vector<double> level = without_shift(values, split, start.shift);
  start.noise.modes[0] = mode_of(level, 1);
  const double scale = start.noise.modes[0].scale;
  start.noise.spike_scale = std::max(0.1, 3 * scale);
  NoiseFit best = refine(start, values, split, scale);

  const auto also_try = [&](const Noise& noise, double shift) {
    if (noise.modes[1].weight == 0) return;
    const NoiseFit fit =
        refine({noise, shift}, values, split, std::min(noise.modes[0].scale, noise.modes[1].scale));
    if (fit.score > best.score) best = fit;
  };
  also_try(with_second_mode(start.noise, level), start.shift);
  // With two modes, the medians of the two sides may lie in different ones.
  if (const double shift = shift_at(0.15); std::abs(shift - start.shift) > scale / 2) {
    also_try(with_second_mode(start.noise, without_shift(values, split, shift)), shift);
  }
  if (hint != nullptr) also_try(*hint, start.shift);
  return best;
}

double price_of_shift(double shift, double error) {
  // Cauchy's distribution: half of all shifts are under 10%.
  constexpr double kTypical = 0.1;
  const double density = std::numbers::inv_pi * kTypical / (kTypical * kTypical + shift * shift);
  return -std::log(std::min(1.0, density * error * std::sqrt(2 * std::numbers::pi)));
}

double level_of(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  const std::size_t cut = (sorted.size() + 1) / 4;
  const std::span middle = std::span(sorted).subspan(cut, sorted.size() - 2 * cut);
  return std::accumulate(middle.begin(), middle.end(), 0.0) / static_cast<double>(middle.size());
}

double robust_deviation(std::span<const double> values) {
  const double middle = quantile(values, 0.5);
  std::vector<double> distances(values.begin(), values.end());
  for (double& distance : distances) distance = std::abs(distance - middle);
  return 1.4826 * quantile(distances, 0.5);
}

double deviation_of_moves(std::span<const double> values) {
  std::vector<double> moves(values.size() - 1);
  for (std::size_t i = 0; i < moves.size(); ++i) moves[i] = values[i + 1] - values[i];
  return robust_deviation(moves) / std::numbers::sqrt2;
}

}  // namespace tunewright::track
