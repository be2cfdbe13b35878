// How alike the model takes two configurations' scores to be.
#pragma once

#include <span>
#include <vector>

namespace tunewright::inline search {

// A configuration as the model sees it: a coordinate for each term, then each source's score.
using Site = std::vector<float>;

// The score of a site is a constant, plus an unknown multiple of each source's score, plus a Matern
// 3/2 process over the distance that the terms add up to, plus noise.
struct Covariance {
  // Adds `weight` times the difference of two coordinates: squared if `smooth`, else capped at 1.
  struct Term {
    bool smooth;
    float weight;
  };

  std::vector<Term> terms;
  std::size_t sources = 0;
  float signal = 1;
  float noise = 0.03F;

  // What is believed of a source's multiple before any measurement. It is small, since a source is
  // mostly right about the bad configurations, which the search leaves behind at once.
  float source_weight() const { return 0.1F / static_cast<float>(sources); }
  static constexpr float kSourceVariance = 0.025F;

  // Of the process alone.
  float correlation(const Site& left, const Site& right) const;

  // The mean before any measurement, but for the constant.
  float prior_mean(const Site& site) const;
};

// Moves the weights, signal and noise from `start` towards those that best explain the scores. The
// fewer the scores, the closer they stay to `prior`.
Covariance fit_covariance(const Covariance& prior, Covariance start, std::span<const Site> sites,
                          std::span<const float> scores);

}  // namespace tunewright::inline search
