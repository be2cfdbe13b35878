#include "tuner/track/findings.h"

#include <algorithm>

#include "tuner/judge/statistics.h"

namespace tunewright::track {
namespace {

// The changes for the worse since the series last had the level to keep.
std::vector<Change> open_changes(const Loss& loss, std::span<const Change> changes,
                                 const Metric& metric, std::size_t first_unaccepted) {
  std::vector<Change> open;
  for (Change change : changes) {
    if (change.latest < loss.kept_to || change.settled() < first_unaccepted) continue;
    if (metric.loss(loss.before, change.after) < metric.threshold_percent / 2) {
      open.clear();
    } else if (metric.loss(change.before, change.after) > 0) {
      if (change.index < first_unaccepted) {  // a drift that went on
        change.index = change.earliest = first_unaccepted;
        change.before = loss.before;
      }
      open.push_back(change);
    }
  }
  return open;
}

// A loss that no change explains: it is too young, keeps growing, or spares some runs.
Change change_at_onset(const Loss& loss, std::span<const double> values, const Metric& metric) {
  const bool grows =
      metric.loss(loss.before, values[loss.onset]) < metric.loss(loss.before, loss.after) / 2;
  return {grows ? Change::Kind::drift : Change::Kind::step, loss.onset,  loss.onset,
          grows ? values.size() - 1 : loss.onset,           loss.before, loss.after};
}

// Says which changes made the loss, since those have the ranges of commits to look in.
std::vector<Finding> explain(const Loss& loss, std::span<const double> values,
                             std::span<const Change> changes, const Metric& metric,
                             std::size_t first_unaccepted) {
  std::vector<Change> causes = open_changes(loss, changes, metric, first_unaccepted);
  if (causes.empty() ||
      metric.loss(loss.before, causes.back().after) < metric.threshold_percent / 2 ||
      loss.onset + 2 < causes[0].earliest) {
    causes = {change_at_onset(loss, values, metric)};
  }
  const Change sum{causes.size() > 1 ? Change::Kind::drift : causes[0].kind,
                   causes[0].index,
                   causes[0].earliest,
                   causes.back().latest,
                   loss.before,
                   loss.after};
  std::erase_if(causes, [&](const Change& change) {
    return metric.loss(change.before, change.after) < metric.threshold_percent;
  });
  if (causes.empty()) causes = {sum};

  std::vector<Finding> findings;
  for (Change& change : causes) {
    const bool sure = loss.sure && (findings.empty() || change.has_lasted(values.size()));
    change.evidence = loss.evidence;
    findings.push_back({sure ? Finding::Status::regression : Finding::Status::suspected, change});
  }
  return findings;
}

// A recent gain, or the loss of one that did not hold long enough to be the level to keep.
std::vector<Finding> news_of_gains(std::span<const Change> changes, std::size_t runs,
                                   const Metric& metric, std::size_t first_unaccepted) {
  if (changes.empty() || runs - changes.back().settled() >= kEstablishedRuns) return {};
  const Change& last = changes.back();
  const double loss = metric.loss(last.before, last.after);
  if (loss <= -metric.threshold_percent && last.has_lasted(runs))
    return {{Finding::Status::improvement, last}};
  if (loss < metric.threshold_percent || changes.size() < 2) return {};
  const Change& earlier = changes[changes.size() - 2];
  if (earlier.index < first_unaccepted || metric.loss(earlier.before, earlier.after) >= 0)
    return {};
  return {{Finding::Status::suspected, last}};
}

}  // namespace

std::vector<Finding> find_news(std::span<const double> values, std::span<const Change> changes,
                               const Metric& metric, std::optional<AcceptedLevel> accepted,
                               double needed_evidence) {
  const Levels levels(values, changes, metric);
  const LossQuestion question{levels, changes, accepted, std::max(needed_evidence, kLeastEvidence)};
  const std::optional<Loss> lasting = find_lasting_loss(question);
  if (const auto loss = lasting && lasting->sure ? std::nullopt : find_recurring_loss(question)) {
    return {{Finding::Status::suspected,
             {Change::Kind::intermittent, loss->onset, loss->onset, loss->onset, loss->before,
              loss->after, loss->evidence}}};
  }
  if (lasting) return explain(*lasting, values, changes, metric, question.first_unaccepted());
  return news_of_gains(changes, values.size(), metric, question.first_unaccepted());
}

AcceptedLevel present_level(std::span<const double> values, std::span<const Change> changes,
                            const Change& found, const Metric& metric) {
  const std::size_t newest = values.size() - 1;
  if (found.kind == Change::Kind::intermittent) return {newest, found.before};
  // Any average lags behind a loss that grew until the last run.
  const auto grew = [&](std::size_t i) {
    return i > found.index && metric.loss(values[i - 1], values[i]) >= metric.threshold_percent;
  };
  if (grew(newest) && grew(newest - 1)) return {newest, values[newest]};
  // Smaller changes may have followed it.
  const Change& last =
      !changes.empty() && changes.back().index > found.latest ? changes.back() : found;
  // A few lucky runs must not pull the level below where most runs lie.
  const double usual = median(values.subspan(last.settled()));
  return {newest, metric.loss(last.after, usual) > 0 ? usual : last.after};
}

}  // namespace tunewright::track
