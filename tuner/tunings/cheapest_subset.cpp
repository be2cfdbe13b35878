#include "tuner/tunings/cheapest_subset.h"

#include <algorithm>
#include <numeric>

namespace tunewright::inline tuning {
namespace {

using Costs = std::vector<double>;

Costs lower_of(Costs a, const Costs& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = std::min(a[i], b[i]);
  return a;
}

double sum_of(const Costs& costs) { return std::accumulate(costs.begin(), costs.end(), 0.0); }

class SubsetSearch {
 public:
  SubsetSearch(const std::vector<Costs>& costs, const Costs& otherwise, std::size_t count)
      : costs_(costs),
        otherwise_(otherwise),
        count_(count),
        least_(sum_of(otherwise)),
        floors_(costs.size() + 1, otherwise) {
    for (std::size_t i = costs.size(); i-- > 0;) floors_[i] = lower_of(floors_[i + 1], costs[i]);
  }

  std::vector<std::size_t> run() {
    while (best_.size() < count_ && complete(best_)) {
    }
    for (std::size_t i = 0; i < best_.size();) {
      std::vector<std::size_t> rest = best_;
      rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(i));
      i = complete(rest) ? 0 : i + 1;
    }
    std::vector<std::size_t> chosen;
    enumerate(chosen, 0, otherwise_);
    return best_;
  }

 private:
  bool improves(const std::vector<std::size_t>& chosen, const Costs& paid) {
    constexpr double kRounding = 1e-9;
    if (sum_of(paid) > least_ - kRounding) return false;
    least_ = sum_of(paid);
    best_ = chosen;
    return true;
  }

  // Tries each option as one more.
  bool complete(std::vector<std::size_t> chosen) {
    Costs paid = otherwise_;
    for (const std::size_t option : chosen) paid = lower_of(paid, costs_[option]);
    bool improved = false;
    for (chosen.push_back(0); chosen.back() < costs_.size(); ++chosen.back()) {
      improved |= improves(chosen, lower_of(paid, costs_[chosen.back()]));
    }
    return improved;
  }

  void enumerate(std::vector<std::size_t>& chosen, std::size_t first, const Costs& paid) {
    constexpr std::size_t kMostWork = 200'000'000;
    improves(chosen, paid);
    for (std::size_t option = first; chosen.size() < count_ && option < costs_.size(); ++option) {
      work_ += paid.size() + 16;
      if (work_ > kMostWork || sum_of(lower_of(paid, floors_[option])) >= least_) return;
      chosen.push_back(option);
      enumerate(chosen, option + 1, lower_of(paid, costs_[option]));
      chosen.pop_back();
    }
  }

  const std::vector<Costs>& costs_;
  const Costs& otherwise_;
  std::size_t count_;
  double least_;
  std::vector<Costs> floors_;  // with every option from this one on
  std::vector<std::size_t> best_;
  std::size_t work_ = 0;
};

}  // namespace

std::vector<std::size_t> cheapest_subset(const std::vector<Costs>& costs, const Costs& otherwise,
                                         std::size_t count) {
  return SubsetSearch(costs, otherwise, count).run();
}

}  // namespace tunewright::inline tuning
