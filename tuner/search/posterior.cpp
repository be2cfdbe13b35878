#include "tuner/search/posterior.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numbers>

namespace tunewright::inline search {
namespace {

// Sites as the rows of a matrix, so that a coordinate of all lies together.
class SiteTable {
 public:
  SiteTable(std::size_t capacity, const Covariance& covariance)
      : coordinates_(capacity, covariance.terms.size() + covariance.sources),
        prior_means_(capacity) {}

  Eigen::Index size() const { return size_; }
  float prior_mean(Eigen::Index row) const { return prior_means_[row]; }

  void append(const Site& site, const Covariance& covariance) {
    for (Eigen::Index i = 0; i < coordinates_.cols(); ++i) coordinates_(size_, i) = site[i];
    prior_means_[size_++] = covariance.prior_mean(site);
  }

  // Between `site` and the rows from `first` on.
  Eigen::VectorXf covariances(const Site& site, Eigen::Index first,
                              const Covariance& covariance) const {
    const auto column = [&](Eigen::Index i) {
      return coordinates_.col(i).segment(first, size_ - first);
    };
    Eigen::ArrayXf values = Eigen::ArrayXf::Zero(size_ - first);
    Eigen::Index i = 0;
    for (const auto [smooth, weight] : covariance.terms) {
      if (smooth) {
        values += weight * (column(i) - site[i]).square();
      } else {
        values += weight * (column(i) - site[i]).abs().min(1.0F);
      }
      ++i;
    }
    values = (3 * values).sqrt();
    values = covariance.signal * (1 + values) * (-values).exp();
    for (; i < coordinates_.cols(); ++i)
      values += Covariance::kSourceVariance * site[i] * column(i);
    return values;
  }

 private:
  Eigen::ArrayXXf coordinates_;
  std::vector<float> prior_means_;
  Eigen::Index size_ = 0;
};

float prior_variance(const Site& site, const Covariance& covariance) {
  float variance = covariance.signal;
  for (std::size_t i = covariance.terms.size(); i < site.size(); ++i) {
    variance += Covariance::kSourceVariance * site[i] * site[i];
  }
  return variance;
}

constexpr float kRootHalf = std::numbers::sqrt2_v<float> / 2;

}  // namespace

float Belief::chance_above(float threshold) const {
  return std::erfc((threshold - mean) / deviation * kRootHalf) / 2;
}

float Belief::expected_excess(float threshold) const {
  const float z = (mean - threshold) / deviation;
  const float density = kRootHalf * std::numbers::inv_sqrtpi_v<float> * std::exp(-z * z / 2);
  return (mean - threshold) * chance_above(threshold) + deviation * density;
}

struct Posterior::State {
  Covariance covariance;
  SiteTable observed;
  SiteTable candidates;
  Eigen::MatrixXf factor;    // upper triangular
  Eigen::MatrixXf solved;    // by candidate and observation: their covariances over `factor`
  Eigen::ArrayXf variances;  // by candidate
  std::vector<Site> observed_sites;

  // From the scores.
  Eigen::VectorXf whitened;  // what the constant and the sources leave of them, over `factor`
  Eigen::VectorXf weights;   // the same over the whole covariance matrix
  float constant = 0;

  // One step of solving with the factor's transpose, where `result` holds the earlier steps.
  float substitute(Eigen::Index row, float value, const Eigen::VectorXf& result) const {
    return (value - factor.col(row).head(row).dot(result.head(row))) / factor(row, row);
  }
};

Posterior::Posterior(Covariance covariance, std::size_t most_observed, std::size_t most_candidates)
    : state_(std::make_unique<State>(State{
          covariance, SiteTable(most_observed, covariance), SiteTable(most_candidates, covariance),
          Eigen::MatrixXf(most_observed, most_observed),
          Eigen::MatrixXf(most_candidates, most_observed), Eigen::ArrayXf(most_candidates)})) {}

Posterior::~Posterior() = default;

void Posterior::observe(const Site& site) {
  State& s = *state_;
  const Eigen::Index n = s.observed.size(), m = s.candidates.size();
  Eigen::VectorXf column = s.observed.covariances(site, 0, s.covariance);
  for (Eigen::Index i = 0; i < n; ++i) column[i] = s.substitute(i, column[i], column);
  const float left = std::max(prior_variance(site, s.covariance) - column.squaredNorm(), 0.0F);
  s.factor.col(n).head(n) = column;
  s.factor(n, n) = std::sqrt(left + s.covariance.noise);
  s.observed.append(site, s.covariance);
  s.observed_sites.push_back(site);

  Eigen::VectorXf solved = s.candidates.covariances(site, 0, s.covariance);
  solved.noalias() -= s.solved.topLeftCorner(m, n) * column;
  solved /= s.factor(n, n);
  s.solved.col(n).head(m) = solved;
  s.variances.head(m) -= solved.array().square();
}

void Posterior::add_candidates(std::span<const Site> sites) {
  State& s = *state_;
  const Eigen::Index n = s.observed.size(), first = s.candidates.size(), m = std::ssize(sites);
  if (m == 0) return;
  for (const Site& site : sites) {
    s.variances[s.candidates.size()] = prior_variance(site, s.covariance);
    s.candidates.append(site, s.covariance);
  }
  auto solved = s.solved.block(first, 0, m, n);
  for (Eigen::Index i = 0; i < n; ++i) {
    solved.col(i) = s.candidates.covariances(s.observed_sites[i], first, s.covariance);
  }
  s.factor.topLeftCorner(n, n).triangularView<Eigen::Upper>().solveInPlace<Eigen::OnTheRight>(
      solved);
  for (Eigen::Index i = 0; i < n; ++i) {
    s.variances.segment(first, m) -= solved.col(i).array().square();
  }
}

// An unknown score is taken to be just what the earlier ones predict, which whitens to zero.
void Posterior::set_scores(std::span<const std::optional<float>> scores) {
  State& s = *state_;
  const Eigen::Index n = s.observed.size();
  Eigen::VectorXf ones = Eigen::VectorXf::Zero(n);
  s.whitened = ones;
  for (Eigen::Index i = 0; i < n; ++i) {
    if (!scores[i]) continue;
    ones[i] = s.substitute(i, 1, ones);
    s.whitened[i] = s.substitute(i, *scores[i] - s.observed.prior_mean(i), s.whitened);
  }
  s.constant = s.whitened.dot(ones) / ones.dot(ones);
  s.whitened -= s.constant * ones;
  s.weights = s.whitened;
  for (Eigen::Index i = n - 1; i >= 0; --i) {
    s.weights[i] /= s.factor(i, i);
    s.weights.head(i) -= s.weights[i] * s.factor.col(i).head(i);
  }
}

std::vector<Belief> Posterior::beliefs(std::size_t first) const {
  constexpr float kLeastVariance = 1e-6F;
  const State& s = *state_;
  const auto begin = static_cast<Eigen::Index>(first);
  const Eigen::Index count = s.candidates.size() - begin;
  const Eigen::VectorXf learnt = s.solved.block(begin, 0, count, s.whitened.size()) * s.whitened;
  std::vector<Belief> beliefs(count);
  for (Eigen::Index i = 0; i < count; ++i) {
    beliefs[i] = {s.constant + s.candidates.prior_mean(begin + i) + learnt[i],
                  std::sqrt(std::max(s.variances[begin + i], kLeastVariance))};
  }
  return beliefs;
}

float Posterior::mean_at(const Site& site) const {
  const State& s = *state_;
  return s.constant + s.covariance.prior_mean(site) +
         s.observed.covariances(site, 0, s.covariance).dot(s.weights);
}

}  // namespace tunewright::inline search
