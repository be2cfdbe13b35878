#include "tuner/track/findings.h"

#include <algorithm>
#include <cmath>

#include "tuner/judge/statistics.h"

namespace tunewright::track {
namespace {

// A gain that has held for this many runs is the level to keep, and no longer news.
constexpr std::size_t kEstablishedRuns = 10;
// A loss of this many thresholds need not last longer than it takes to be found.
constexpr double kUrgentThresholds = 3;
constexpr std::size_t kRecentRuns = 30;

// The losses since the series was last at the level that it should keep.
struct Losses {
  double reference = 0;
  std::vector<Change> changes;
};

Losses open_losses(std::span<const Change> changes, const Metric& metric,
                   std::optional<AcceptedLevel> accepted) {
  std::size_t since = accepted ? accepted->index : 0;
  while (!changes.empty() && changes.front().settled() <= since) changes = changes.subspan(1);
  if (changes.empty()) return {};
  Losses losses{changes.front().before};
  // A level is accepted early, and known better later.
  if (accepted && metric.loss(losses.reference, accepted->level) > 0) {
    losses.reference = accepted->level;
  }
  for (Change change : changes) {
    if (change.kind == Change::Kind::drift && change.index <= since) {
      change.index = change.earliest = since + 1;
      if (accepted && since == accepted->index) change.before = losses.reference;
    }
    if (change.index >= since + kEstablishedRuns &&
        metric.loss(losses.reference, change.before) < 0) {
      losses = {change.before};
    }
    if (metric.loss(change.before, change.after) > 0) {
      losses.changes.push_back(change);
    } else if (metric.loss(losses.reference, change.after) < metric.threshold_percent / 2) {
      losses.changes.clear();
    }
    since = change.settled();
  }
  return losses;
}

std::vector<Finding> judge_losses(const Losses& losses, double level, std::size_t count,
                                  const Metric& metric, double needed_evidence) {
  const auto status = [&](double evidence, bool lasted) {
    return evidence >= needed_evidence && lasted ? Finding::Status::regression
                                                 : Finding::Status::suspected;
  };
  std::vector<Finding> findings;
  double evidence = 0;
  for (const Change& change : losses.changes) {
    evidence += change.evidence;
    const double size = metric.loss(change.before, change.after) / metric.threshold_percent;
    if (size < 1) continue;
    findings.push_back(
        {status(change.evidence, change.has_lasted(count) || size >= kUrgentThresholds), change});
  }
  if (!findings.empty() || losses.changes.empty()) return findings;
  // No loss is too large, but their sum is.
  const Change &first = losses.changes.front(), &last = losses.changes.back();
  return {{status(evidence, last.has_lasted(count)),
           {Change::Kind::drift, first.index, first.earliest, last.latest, losses.reference, level,
            evidence}}};
}

// The last two runs or more, if they are too few to be a change but worse than all before them.
std::optional<Change> bad_streak(std::span<const double> values, const Metric& metric) {
  const auto is_better = [&](double a, double b) { return metric.loss(a, b) > 0; };
  for (std::size_t length = kLastingRuns; length >= 2; --length) {
    if (values.size() < length + kLastingRuns) continue;
    const std::size_t index = values.size() - length;
    const std::span usual = values.first(index).last(std::min(index, kRecentRuns));
    const std::span streak = values.last(length);
    const double mildest = std::ranges::min(streak, is_better);
    if (is_better(std::ranges::max(usual, is_better), mildest) &&
        metric.loss(median(usual), mildest) >= metric.threshold_percent) {
      return Change{Change::Kind::step, index, index, index, median(usual), median(streak)};
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Finding> find_news(std::span<const double> values, std::span<const Change> changes,
                               const Metric& metric, std::optional<AcceptedLevel> accepted,
                               double needed_evidence) {
  std::size_t since = accepted ? accepted->index : 0;
  if (!changes.empty()) {
    const Change& last = changes.back();
    const Losses losses = open_losses(changes, metric, accepted);
    if (!losses.changes.empty() &&
        metric.loss(losses.reference, last.after) >= metric.threshold_percent) {
      return judge_losses(losses, last.after, values.size(), metric, needed_evidence);
    }
    if (metric.loss(last.before, last.after) <= -metric.threshold_percent &&
        last.has_lasted(values.size()) && values.size() - last.settled() < kEstablishedRuns) {
      return {{Finding::Status::improvement, last}};
    }
    since = std::max(since, last.settled());
  }
  const std::optional<Change> streak = bad_streak(values.subspan(since), metric);
  if (!streak) return {};
  Finding finding{Finding::Status::suspected, *streak};
  finding.change.index = finding.change.earliest = finding.change.latest = since + streak->index;
  return {finding};
}

}  // namespace tunewright::track
