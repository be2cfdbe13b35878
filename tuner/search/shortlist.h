#pragma once

#include <functional>
#include <unordered_set>

#include "tuner/search/domain.h"
#include "tuner/search/posterior.h"

namespace tunewright {

// The candidates among which the model chooses until it is refitted. Weighing every point of a
// domain would be slow for a large one and impossible for a huge one, so the list grows towards
// whatever looks good.
class Shortlist {
 public:
  using Locate = std::function<Site(Point)>;

  // Points in `taken`, as it grows, are never chosen. `observed` may grow by `room`.
  Shortlist(const Domain& domain, Locate locate, const std::unordered_set<Point>& taken,
            const Covariance& covariance, std::span<const Point> observed, std::size_t room);

  const std::vector<Point>& observed() const { return observed_; }
  bool has_room() const;
  void observe(Point point);

  void add(std::span<const Point> points);
  void add_neighbours(Point point);

  // The candidate with the greatest expected improvement, given the scores of observed().
  std::optional<Point> choose(std::span<const std::optional<float>> scores);

  // Those that came closest in the last choice.
  std::vector<Point> runners_up(std::size_t count) const;

 private:
  std::optional<Point> weigh_new_candidates();

  const Domain& domain_;
  Locate locate_;
  const std::unordered_set<Point>& taken_;
  std::size_t most_observed_;
  Posterior posterior_;
  std::vector<Point> observed_;
  std::vector<Point> candidates_;
  std::vector<float> improvements_;  // of the candidates that have been weighed
  std::unordered_set<Point> listed_;
  std::unordered_set<Point> expanded_;
};

}  // namespace tunewright
