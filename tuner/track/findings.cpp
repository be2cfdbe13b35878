#include "tuner/track/findings.h"

#include <algorithm>
#include <cmath>

#include "tuner/judge/statistics.h"
#include "tuner/track/departure.h"

namespace tunewright::track {
namespace {

// A loss of this many thresholds need not last longer than it takes to be found.
constexpr double kUrgentThresholds = 3;
// A loss of this many percent is suspected from its first run.
constexpr double kGlaringPercent = 50;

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

Finding judge_loss(const Change& change, std::size_t count, const Metric& metric,
                   double needed_evidence) {
  const bool urgent =
      metric.loss(change.before, change.after) >= kUrgentThresholds * metric.threshold_percent;
  const bool sure = change.evidence >= needed_evidence && (change.has_lasted(count) || urgent);
  return {sure ? Finding::Status::regression : Finding::Status::suspected, change};
}

std::vector<Finding> judge_losses(const Losses& losses, double level, std::size_t count,
                                  const Metric& metric, double needed_evidence) {
  std::vector<Finding> findings;
  double evidence = 0;
  for (const Change& change : losses.changes) {
    evidence += change.evidence;
    if (metric.loss(change.before, change.after) < metric.threshold_percent) continue;
    findings.push_back(judge_loss(change, count, metric, needed_evidence));
  }
  if (!findings.empty() || losses.changes.empty()) return findings;
  // No loss is too large, but their sum is.
  const Change &first = losses.changes.front(), &last = losses.changes.back();
  const bool sure = evidence >= needed_evidence && last.has_lasted(count);
  return {{sure ? Finding::Status::regression : Finding::Status::suspected,
           {Change::Kind::drift, first.index, first.earliest, last.latest, losses.reference, level,
            evidence}}};
}

// The last runs, if they are too few to be a change but worse than all before them.
std::optional<Change> bad_streak(std::span<const double> values, const Metric& metric) {
  const auto is_better = [&](double a, double b) { return metric.loss(a, b) > 0; };
  for (std::size_t length = kLastingRuns; length >= 1; --length) {
    if (values.size() < length + kLastingRuns) continue;
    const std::size_t index = values.size() - length;
    const std::span usual = values.first(index).last(std::min(index, kRecentRuns));
    const std::span streak = values.last(length);
    const double mildest = std::ranges::min(streak, is_better);
    const double worst = std::ranges::max(usual, is_better);
    if (length == 1 && metric.loss(worst, mildest) < kGlaringPercent) break;
    if (is_better(worst, mildest) &&
        metric.loss(median(usual), mildest) >= metric.threshold_percent) {
      return Change{Change::Kind::step, index, index, index, median(usual), median(streak)};
    }
  }
  return std::nullopt;
}

// A gain that did not hold long enough to be the level to keep.
bool has_just_lost_a_gain(std::span<const Change> changes, std::size_t since, std::size_t count,
                          const Metric& metric) {
  if (changes.size() < 2) return false;
  const Change &gain = changes[changes.size() - 2], &last = changes.back();
  return gain.index > since && metric.loss(gain.before, gain.after) < 0 &&
         metric.loss(last.before, last.after) >= metric.threshold_percent &&
         count - last.settled() < kEstablishedRuns;
}

std::vector<Finding> news_in_changes(std::span<const double> values,
                                     std::span<const Change> changes, const Metric& metric,
                                     std::optional<AcceptedLevel> accepted,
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
    if (has_just_lost_a_gain(changes, since, values.size(), metric)) {
      return {{Finding::Status::suspected, last}};
    }
    since = std::max(since, last.settled());
  }
  const std::optional<Change> streak = bad_streak(values.subspan(since), metric);
  if (!streak) return {};
  Finding finding{Finding::Status::suspected, *streak};
  finding.change.index = finding.change.earliest = finding.change.latest = since + streak->index;
  return {finding};
}

}  // namespace

std::vector<Finding> find_news(std::span<const double> values, std::span<const Change> changes,
                               const Metric& metric, std::optional<AcceptedLevel> accepted,
                               double needed_evidence) {
  std::vector<Finding> news = news_in_changes(values, changes, metric, accepted, needed_evidence);
  const auto has = [&](Finding::Status status) {
    return std::ranges::count(news, status, &Finding::status) > 0;
  };
  if (has(Finding::Status::regression)) return news;
  if (const auto departure = find_departure(values, changes, metric, accepted)) {
    const Finding finding =
        judge_loss(*departure, values.size(), metric, std::max(needed_evidence, kLeastEvidence));
    if (finding.status == Finding::Status::regression || !has(finding.status)) news = {finding};
  }
  return news;
}

AcceptedLevel present_level(std::span<const double> values, std::span<const Change> changes,
                            const Change& found, const Metric& metric) {
  // Smaller changes may have followed it.
  const Change& last =
      !changes.empty() && changes.back().index > found.latest ? changes.back() : found;
  // Any average lags behind a loss that grew until the last run.
  const auto grew = [&](std::size_t i) {
    return i > found.index && metric.loss(values[i - 1], values[i]) >= metric.threshold_percent;
  };
  const std::size_t newest = values.size() - 1;
  if (grew(newest) && grew(newest - 1)) return {newest, values[newest]};
  return {last.latest, last.after};
}

}  // namespace tunewright::track
