#include "tuner/track/departure.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "tuner/judge/statistics.h"
#include "tuner/track/ranks.h"
#include "tuner/track/step.h"

namespace tunewright::track {
namespace {

// A bad run lies this many usual moves from the level: five deviations of normal noise.
constexpr double kBadMoves = 3;
// Beyond this many times the limit, a loss is no more telling.
constexpr double kMostTellingExcess = 30;

// Where the series last was at the level to keep.
struct Baseline {
  std::size_t begin = 0;
  double level = 0;
  bool follows_gain = false;
};

Baseline baseline_of(std::span<const double> values, std::span<const Change> changes,
                     const Metric& metric, std::optional<AcceptedLevel> accepted) {
  Baseline baseline = accepted ? Baseline{accepted->index, accepted->level}
                               : Baseline{0, median(values.first(kShortestLevel))};
  std::size_t since = baseline.begin;
  for (const Change& change : changes) {
    if (change.settled() <= since) continue;
    if (change.index >= since + kEstablishedRuns &&
        metric.loss(baseline.level, change.before) < 0) {
      baseline.level = change.before;
    }
    since = change.settled();
    if (metric.loss(change.before, change.after) < 0 &&
        metric.loss(baseline.level, change.after) < metric.threshold_percent) {
      baseline = {since, baseline.level, true};
    }
  }
  return baseline;
}

// In percent: four in five moves from one run to the next are smaller. A second level of the noise
// counts in that, and a step does not.
double usual_move(std::span<const double> values, std::size_t end) {
  end = std::clamp(kEstablishedRuns, end, values.size());
  std::vector<double> moves;
  for (std::size_t i = end - std::min(end - 1, kRecentRuns); i < end; ++i) {
    moves.push_back(std::abs(percent_change(values[i - 1], values[i])));
  }
  std::ranges::sort(moves);
  return moves[(moves.size() - 1) * 4 / 5];
}

// Runs that are worse than `level` by `limit` percent are bad.
struct Yardstick {
  const Metric* metric;
  double level;
  double limit;

  bool operator()(double value) const { return metric->loss(level, value) >= limit; }
};

struct Onset {
  std::size_t index = 0;
  double evidence = -std::numeric_limits<double>::infinity();
};

// The bad run from which on bad runs crowd most, by Fisher's exact test. `known_good` more runs
// count as lying before the values.
Onset find_onset(std::span<const double> values, Yardstick is_bad, std::size_t known_good) {
  std::vector<double> factorials(values.size() + known_good + 1);
  for (std::size_t i = 2; i < factorials.size(); ++i)
    factorials[i] = factorials[i - 1] + std::log(i);
  const auto ways = [&](std::size_t runs, std::size_t bad) {
    return factorials[runs] - factorials[bad] - factorials[runs - bad];
  };
  const std::size_t all_bad = std::ranges::count_if(values, is_bad);
  Onset best;
  for (std::size_t i = values.size() - 1, bad = 0; i > 0; --i) {
    if (!is_bad(values[i]) || ++bad < kShortestLevel) continue;
    const double evidence = ways(values.size() + known_good, all_bad) -
                            ways(values.size() - i, bad) - ways(i + known_good, all_bad - bad);
    if (evidence > best.evidence) best = {i, evidence};
  }
  return best;
}

// The last three bad runs, if they are among the last six and the series has not recovered since.
std::optional<double> bad_level(std::span<const double> values, Yardstick is_bad) {
  std::vector<double> bad;
  std::ranges::copy_if(values.last(std::min(values.size(), 2 * kShortestLevel)),
                       std::back_inserter(bad), is_bad);
  if (bad.size() < kShortestLevel || std::ranges::none_of(values.last(kShortestLevel), is_bad)) {
    return std::nullopt;
  }
  return median(std::span(bad).last(kShortestLevel));
}

}  // namespace

std::optional<Change> find_departure(std::span<const double> values,
                                     std::span<const Change> changes, const Metric& metric,
                                     std::optional<AcceptedLevel> accepted) {
  if (values.size() < 2 * kShortestLevel) return std::nullopt;
  const Baseline baseline = baseline_of(values, changes, metric, accepted);
  const std::span runs = values.subspan(baseline.begin);
  if (runs.size() <= kShortestLevel) return std::nullopt;
  // An accepted level rests on few runs, but those before it have shown the noise.
  const bool vouched = accepted && !baseline.follows_gain;
  const std::size_t known_good = vouched ? std::min(accepted->index, kRecentRuns) : 0;
  const auto is_better = [&](double a, double b) { return metric.loss(a, b) > 0; };

  Yardstick is_bad{&metric,
                   vouched ? accepted->level
                           : std::min(median(runs.first(kShortestLevel)), median(runs), is_better),
                   metric.threshold_percent};
  std::optional<double> after = bad_level(runs, is_bad);
  if (!after) return std::nullopt;
  // The onset tells which runs show the level and its noise, and those tell the onset.
  is_bad.limit = std::max(is_bad.limit, metric.loss(is_bad.level, *after) / 2);
  Onset onset = find_onset(runs, is_bad, known_good);
  for (int round = 0; round < 2 && onset.index > 0; ++round) {
    const double shown = median(runs.first(onset.index));
    is_bad.level = vouched ? std::max(accepted->level, shown, is_better) : shown;
    is_bad.limit = std::max(metric.threshold_percent,
                            kBadMoves * usual_move(values, baseline.begin + onset.index));
    onset = find_onset(runs, is_bad, known_good);
  }
  after = bad_level(runs.subspan(onset.index), is_bad);
  if (onset.index == 0 || !after) return std::nullopt;
  if (baseline.follows_gain && onset.index < kEstablishedRuns &&
      metric.loss(baseline.level, *after) < metric.threshold_percent) {
    return std::nullopt;
  }

  // Even Cauchy's tails thin out with the square of the distance.
  const double loss = metric.loss(is_bad.level, *after);
  const double excess = std::fmin(loss / is_bad.limit, kMostTellingExcess);
  const double evidence = onset.evidence + 2 * std::log(excess) + std::log(kStepsPerRun);
  if (evidence < 0) return std::nullopt;
  const bool grows = metric.loss(is_bad.level, runs[onset.index]) < loss / 2;
  const std::size_t index = baseline.begin + onset.index;
  Change change{grows ? Change::Kind::drift : Change::Kind::step,
                index,
                index,
                grows ? values.size() - 1 : index,
                is_bad.level,
                *after,
                evidence};
  is_bad.limit /= 2;
  while (change.earliest > baseline.begin + 1 && is_bad(values[change.earliest - 1]))
    --change.earliest;
  return change;
}

}  // namespace tunewright::track
