#pragma once

#include "tuner/search/shortlist.h"
#include "tuner/search/source.h"
#include "tuner/search/strategy.h"

namespace tunewright::inline search {

// Opens with a few points that lie far apart, or with the sources' favourites. From then on it
// proposes where a Gaussian process on the times' ranks expects the greatest improvement.
// Where other workloads have compiled variants, it mostly chooses among those.
class ModelSearch : public Strategy {
 public:
  ModelSearch(const Domain& domain, std::uint64_t seed, std::span<const Timings> sources,
              std::span<const Point> compiled);

  std::optional<Point> ask() override;
  void tell(Point point, std::optional<double> time) override;
  bool learns() const override { return true; }

 private:
  Site locate(Point point) const;
  std::uint64_t variant_of(Point point) const;
  bool may_compile() const;
  void note_variant(Point point);
  std::vector<Point> draw(std::size_t count);

  std::optional<Point> next_favourite() const;
  std::optional<Point> far_from_the_taken();

  Covariance fit(const Covariance& start, std::span<const Point> points,
                 const Ledger::Scores& scores) const;
  void refit();

  const Domain& domain_;
  std::uint64_t seed_;
  std::unique_ptr<Strategy> last_resort_;  // finds the few points left when draws no longer do
  Embedding embedding_;
  std::vector<Source> sources_;
  Covariance prior_;
  Models models_;

  std::vector<Point> shared_;                   // compiled for other workloads
  std::unordered_set<std::uint64_t> variants_;  // of those, and of this search
  std::size_t own_variants_ = 0;

  std::uint64_t draws_ = 0;
  Ledger ledger_;
  std::size_t refit_at_ = 0;  // by the number of finished points
  std::optional<Shortlist> shortlist_;
};

}  // namespace tunewright::inline search
