#pragma once

#include <vector>

#include "tuner/search/covariance.h"
#include "tuner/search/domain.h"

namespace tunewright::inline search {

// Turns configurations into sites, going by their values alone and never by a parameter's name.
// Numbers are compared on a log scale, integers also by the powers of two in them, since hardware
// comes in those, and all values by whether they are the same.
class Embedding {
 public:
  explicit Embedding(const std::vector<Parameter>& parameters);

  const Covariance& prior() const { return prior_; }
  Site site(const Levels& levels) const;

  // How many of its integers are no power of two.
  int uneven_values(const Levels& levels) const;

 private:
  struct Feature {
    std::size_t parameter;
    std::vector<float> by_level;
    bool marks_uneven;
  };

  void add_numeric(std::size_t parameter, const std::vector<Value>& values);
  void add_scaled(Feature feature, Covariance::Term term);

  std::vector<Feature> features_;  // one for each term
  Covariance prior_;
};

}  // namespace tunewright::inline search
