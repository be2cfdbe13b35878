#include "tuner/search/covariance.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

namespace tunewright::inline search {
namespace {

float separation(const Covariance::Term& term, float left, float right) {
  const float difference = std::abs(left - right);
  return term.smooth ? difference * difference : std::min(difference, 1.0F);
}

// The log likelihood of some scores. What belongs to pairs of sites is kept in one long vector, in
// the order of a lower triangle's rows.
class Likelihood {
 public:
  Likelihood(const Covariance& shape, std::span<const Site> sites, std::span<const float> scores)
      : count_(std::ssize(sites)),
        terms_(std::ssize(shape.terms)),
        separations_(count_ * (count_ - 1) / 2, terms_),
        from_sources_(Eigen::MatrixXf::Zero(count_, count_)),
        residuals_(count_) {
    for (Eigen::Index i = 0, pair = 0; i < count_; ++i) {
      residuals_[i] = scores[i] - shape.prior_mean(sites[i]);
      for (Eigen::Index j = 0; j < i; ++j, ++pair) {
        for (Eigen::Index k = 0; k < terms_; ++k) {
          separations_(pair, k) = separation(shape.terms[k], sites[i][k], sites[j][k]);
        }
      }
      for (std::size_t k = terms_; k < sites[i].size(); ++k) {
        for (Eigen::Index j = 0; j <= i; ++j) {
          from_sources_(i, j) += Covariance::kSourceVariance * sites[i][k] * sites[j][k];
        }
      }
    }
  }

  // Both hold the terms' weights, then the signal and the noise.
  Eigen::ArrayXf gradient(const Eigen::ArrayXf& values) const {
    const float signal = values[terms_], noise = values[terms_ + 1];
    const Eigen::VectorXf weights = values.head(terms_);
    const Eigen::VectorXf distances = separations_ * weights;
    const Eigen::ArrayXf radii = (3 * distances.array()).sqrt(), decays = (-radii).exp();
    const Eigen::ArrayXf correlations = (1 + radii) * decays;

    Eigen::MatrixXf matrix = from_sources_;
    for (Eigen::Index i = 0, pair = 0; i < count_; ++i) {
      for (Eigen::Index j = 0; j < i; ++j) matrix(i, j) += signal * correlations[pair++];
      matrix(i, i) += signal + noise;
    }
    const Eigen::LLT<Eigen::MatrixXf> factor(matrix);
    Eigen::ArrayXf gradient = Eigen::ArrayXf::Zero(values.size());
    if (factor.info() != Eigen::Success) return gradient;
    const Eigen::MatrixXf inverse = factor.solve(Eigen::MatrixXf::Identity(count_, count_));
    const Eigen::VectorXf by_constant = inverse.rowwise().sum();
    Eigen::VectorXf solved = inverse * residuals_;
    solved -= solved.sum() / by_constant.sum() * by_constant;

    // How the likelihood answers to each entry of the matrix.
    Eigen::ArrayXf pulls(correlations.size());
    for (Eigen::Index i = 0, pair = 0; i < count_; ++i) {
      for (Eigen::Index j = 0; j < i; ++j) pulls[pair++] = solved[i] * solved[j] - inverse(j, i);
    }
    const Eigen::VectorXf by_distance = -1.5F * signal * pulls * decays;
    for (Eigen::Index k = 0; k < terms_; ++k) gradient[k] = separations_.col(k).dot(by_distance);
    gradient[terms_ + 1] = (solved.squaredNorm() - inverse.trace()) / 2;
    gradient[terms_] = gradient[terms_ + 1] + (pulls * correlations).sum();
    return gradient;
  }

 private:
  Eigen::Index count_;
  Eigen::Index terms_;
  Eigen::MatrixXf separations_;  // by pair and term
  Eigen::MatrixXf from_sources_;
  Eigen::VectorXf residuals_;
};

Eigen::ArrayXf values_of(const Covariance& covariance) {
  Eigen::ArrayXf values(covariance.terms.size() + 2);
  Eigen::Index next = 0;
  for (const Covariance::Term& term : covariance.terms) values[next++] = term.weight;
  values[next++] = covariance.signal;
  values[next] = covariance.noise;
  return values;
}

}  // namespace

float Covariance::correlation(const Site& left, const Site& right) const {
  float distance = 0;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    distance += terms[i].weight * separation(terms[i], left[i], right[i]);
  }
  const float radius = std::sqrt(3 * distance);
  return (1 + radius) * std::exp(-radius);
}

float Covariance::prior_mean(const Site& site) const {
  float sum = 0;
  for (std::size_t i = terms.size(); i < site.size(); ++i) sum += source_weight() * site[i];
  return sum;
}

// Each value's logarithm has a normal prior. Steps follow only the gradient's sign, and
// halve where that turns: a few are enough, since each fit starts from the last.
Covariance fit_covariance(const Covariance& prior, Covariance start, std::span<const Site> sites,
                          std::span<const float> scores) {
  constexpr int kSteps = 8;
  constexpr float kWeightVariance = 2;  // of the logarithm; for the signal and the noise, 1
  // These two keep the matrix well enough conditioned for single precision.
  constexpr float kLeastNoise = 2e-3F, kMostSignal = 10;
  const Likelihood likelihood(prior, sites, scores);
  const Eigen::ArrayXf usual = values_of(prior);
  Eigen::ArrayXf values = values_of(start);
  const Eigen::Index signal = values.size() - 2, noise = values.size() - 1;
  std::vector<float> steps(values.size(), 0.5F), last_slopes(values.size());
  for (int step = 0; step < kSteps; ++step) {
    const Eigen::ArrayXf gradient = likelihood.gradient(values);
    for (Eigen::Index i = 0; i < values.size(); ++i) {
      const float slope = gradient[i] * values[i] -
                          std::log(values[i] / usual[i]) / (i < signal ? kWeightVariance : 1);
      if (slope * last_slopes[i] < 0) steps[i] /= 2;
      last_slopes[i] = slope;
      values[i] *= std::exp(std::copysign(steps[i], slope));
    }
    values[signal] = std::min(values[signal], kMostSignal);
    values[noise] = std::max(values[noise], kLeastNoise);
  }
  for (Eigen::Index i = 0; i < signal; ++i) start.terms[i].weight = values[i];
  start.signal = values[signal];
  start.noise = values[noise];
  return start;
}

}  // namespace tunewright::inline search
