#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "tuner/search/covariance.h"

namespace tunewright::inline search {

// A normal distribution.
struct Belief {
  float mean;
  float deviation;

  float chance_above(float threshold) const;
  float expected_excess(float threshold) const;
};

// A Gaussian process's beliefs about a set of candidates. Each candidate's solve against the
// Cholesky factor is kept, so one more observation costs a pass over them and no new factor.
class Posterior {
 public:
  Posterior(Covariance covariance, std::size_t most_observed, std::size_t most_candidates);
  ~Posterior();

  // Its score may come later, or never: until then it only takes the doubt out of its surroundings,
  // which spreads the proposals of a batch.
  void observe(const Site& site);
  void add_candidates(std::span<const Site> sites);

  // In the order of observe(). At least one must be known.
  void set_scores(std::span<const std::optional<float>> scores);

  // About the candidates from `first` on.
  std::vector<Belief> beliefs(std::size_t first) const;

  // Of any site, candidate or not.
  float mean_at(const Site& site) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tunewright::inline search
