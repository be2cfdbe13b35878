#include "tuner/search/shortlist.h"

#include <algorithm>
#include <numeric>

namespace tunewright {
namespace {

constexpr std::size_t kMostCandidates = 4096;

}  // namespace

Shortlist::Shortlist(const Domain& domain, Locate locate, const std::unordered_set<Point>& taken,
                     const Covariance& covariance, std::span<const Point> observed,
                     std::size_t room)
    : domain_(domain),
      locate_(std::move(locate)),
      taken_(taken),
      most_observed_(observed.size() + room),
      posterior_(covariance, most_observed_, kMostCandidates) {
  for (const Point point : observed) observe(point);
}

bool Shortlist::has_room() const {
  return observed_.size() < most_observed_ && candidates_.size() < kMostCandidates;
}

void Shortlist::observe(Point point) {
  posterior_.observe(locate_(point));
  observed_.push_back(point);
}

void Shortlist::add(std::span<const Point> points) {
  std::vector<Site> sites;
  for (const Point point : points) {
    if (candidates_.size() == kMostCandidates) break;
    if (taken_.contains(point) || !listed_.insert(point).second) continue;
    candidates_.push_back(point);
    sites.push_back(locate_(point));
  }
  posterior_.add_candidates(sites);
}

void Shortlist::add_neighbours(Point point) {
  if (expanded_.insert(point).second) add(neighbours(domain_, point));
}

std::optional<Point> Shortlist::weigh_new_candidates() {
  const std::vector<float> added = posterior_.expected_improvements(improvements_.size());
  improvements_.insert(improvements_.end(), added.begin(), added.end());
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < candidates_.size(); ++i) {
    if ((!best || improvements_[i] > improvements_[*best]) && !taken_.contains(candidates_[i])) {
      best = i;
    }
  }
  return best ? std::optional(candidates_[*best]) : std::nullopt;
}

std::optional<Point> Shortlist::choose(std::span<const std::optional<float>> scores) {
  constexpr int kMostClimbs = 3;
  posterior_.set_scores(scores);
  improvements_.clear();
  std::optional<Point> best = weigh_new_candidates();
  for (int climb = 0; climb < kMostClimbs && best && !expanded_.contains(*best); ++climb) {
    add_neighbours(*best);
    best = weigh_new_candidates();
  }
  return best;
}

std::vector<Point> Shortlist::runners_up(std::size_t count) const {
  std::vector<std::size_t> order(improvements_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return improvements_[i]; });
  std::vector<Point> points(std::min(count, order.size()));
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = candidates_[order[i]];
  return points;
}

}  // namespace tunewright
