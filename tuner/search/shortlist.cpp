#include "tuner/search/shortlist.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tunewright::inline search {
namespace {

constexpr std::size_t kMostCandidates = 4096, kMostChoices = 64;

}  // namespace

Shortlist::Shortlist(const Domain& domain, Locate locate, const Ledger& ledger,
                     const Models& models, std::span<const Point> observed)
    : domain_(domain),
      locate_(std::move(locate)),
      ledger_(ledger),
      most_observed_(observed.size() + kMostChoices),
      speed_(models.speed, most_observed_, kMostCandidates) {
  if (models.success) success_.emplace(*models.success, most_observed_, kMostCandidates);
  for (const Point point : observed) observe(point);
}

bool Shortlist::has_room() const {
  return observed_.size() < most_observed_ && candidates_.size() < kMostCandidates;
}

void Shortlist::observe(Point point) {
  const Site site = locate_(point);
  observed_.push_back(point);
  if (success_) success_->observe(site);
  if (ledger_.has_failed(point)) return;
  not_failed_.push_back(point);
  speed_.observe(site);
}

void Shortlist::add(std::span<const Point> points) {
  std::vector<Site> sites;
  for (const Point point : points) {
    if (candidates_.size() == kMostCandidates) break;
    if (ledger_.contains(point) || !listed_.insert(point).second) continue;
    candidates_.push_back(point);
    sites.push_back(locate_(point));
  }
  speed_.add_candidates(sites);
  if (success_) success_->add_candidates(sites);
}

void Shortlist::add_neighbours(Point point) {
  if (expanded_.insert(point).second) add(neighbours(domain_, point));
}

std::optional<Point> Shortlist::weigh_new_candidates(float best_score, const Weight& weight) {
  const std::vector<Belief> speeds = speed_.beliefs(promises_.size());
  std::vector<Belief> successes;
  if (success_) successes = success_->beliefs(promises_.size());
  for (std::size_t i = 0; i < speeds.size(); ++i) {
    // Past an edge, the speed's model goes on promising more with no measurement to stop it.
    constexpr float kCaution = 4;
    const float chance = success_ ? std::pow(successes[i].chance_above(0), kCaution) : 1;
    promises_.push_back(speeds[i].expected_excess(best_score) * chance *
                        weight(candidates_[promises_.size()]));
  }
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < candidates_.size(); ++i) {
    if ((!best || promises_[i] > promises_[*best]) && !ledger_.contains(candidates_[i])) best = i;
  }
  return best ? std::optional(candidates_[*best]) : std::nullopt;
}

std::optional<Point> Shortlist::choose(const Weight& weight) {
  constexpr int kLeaders = 3, kMostClimbs = 3;
  Ledger::Scores scores = ledger_.speeds(not_failed_);
  speed_.set_scores(scores);
  if (success_) success_->set_scores(ledger_.successes(observed_));
  const float best_score = *std::ranges::max(scores);
  for (int i = 0; i < kLeaders; ++i) {
    const auto leader = std::ranges::max_element(scores);
    if (*leader) add_neighbours(not_failed_[leader - scores.begin()]);
    leader->reset();
  }
  promises_.clear();
  std::optional<Point> best = weigh_new_candidates(best_score, weight);
  for (int climb = 0; climb < kMostClimbs && best && !expanded_.contains(*best); ++climb) {
    add_neighbours(*best);
    best = weigh_new_candidates(best_score, weight);
  }
  return best;
}

std::vector<Point> Shortlist::runners_up(std::size_t count) const {
  std::vector<std::size_t> order(promises_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return promises_[i]; });
  std::vector<Point> points(std::min(count, order.size()));
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = candidates_[order[i]];
  return points;
}

}  // namespace tunewright::inline search
