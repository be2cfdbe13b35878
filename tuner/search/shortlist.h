#pragma once

#include <functional>
#include <unordered_set>

#include "tuner/search/ledger.h"
#include "tuner/search/posterior.h"

namespace tunewright::inline search {

// Whether a configuration works is modelled apart from its speed: the fastest is often the last
// that fits, and taking failures for slow would keep the search away from that edge.
struct Models {
  Covariance speed;
  std::optional<Covariance> success;  // once something has failed
};

// The candidates among which the models choose until they are refitted. Weighing every point of a
// domain would be slow for a large one and impossible for a huge one, so the list grows towards
// whatever looks good.
class Shortlist {
 public:
  using Locate = std::function<Site(Point)>;
  using Weight = std::function<float(Point)>;

  // Points in `ledger`, as it grows, are never chosen. One of `observed` must have a time.
  Shortlist(const Domain& domain, Locate locate, const Ledger& ledger, const Models& models,
            std::span<const Point> observed);

  bool has_room() const;
  void observe(Point point);
  void add(std::span<const Point> points);

  // The candidate with the greatest expected improvement, weighed by its chance of working and by
  // `weight`.
  std::optional<Point> choose(const Weight& weight);

  // Those that came closest in the last choice.
  std::vector<Point> runners_up(std::size_t count) const;

 private:
  void add_neighbours(Point point);
  std::optional<Point> weigh_new_candidates(float best_score, const Weight& weight);

  const Domain& domain_;
  Locate locate_;
  const Ledger& ledger_;
  std::size_t most_observed_;
  Posterior speed_;
  std::optional<Posterior> success_;
  std::vector<Point> observed_;
  std::vector<Point> not_failed_;  // when they were observed
  std::vector<Point> candidates_;
  std::vector<float> promises_;  // of the candidates that have been weighed
  std::unordered_set<Point> listed_;
  std::unordered_set<Point> expanded_;
};

}  // namespace tunewright::inline search
