#pragma once

#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "tuner/search/embedding.h"
#include "tuner/search/posterior.h"
#include "tuner/search/timings.h"

namespace tunewright::inline search {

// Whether the timings can say anything about configurations of these parameters.
bool informs(const Timings& timings, const std::vector<Parameter>& parameters);

// Timings from another device, size or version, as a guide to a domain. Parameters are matched by
// name; either side may have parameters, values and configurations that the other lacks.
class Source {
 public:
  // The timings must inform the domain.
  Source(const Timings& timings, const Domain& domain);

  // The rank score that it measured for a configuration of the domain, or else predicts.
  float score(const Levels& levels) const;

  // The valid points that are, or come closest to, its fastest configurations; the fastest first.
  const std::vector<Point>& favourites() const { return favourites_; }

 private:
  struct Row {
    Levels levels;  // among `shared_`
    float score;
    bool failed;
  };

  void read_rows(const Timings& timings, const std::vector<std::size_t>& columns);
  std::optional<Point> nearest_point(const Row& row, const Domain& domain) const;
  void fit_model() const;

  // The domain's parameters that the timings have too, with the timings' further values at the end.
  std::vector<Parameter> shared_;
  std::vector<std::size_t> positions_;  // of each among the domain's
  std::vector<Row> rows_;               // the fastest first
  std::unordered_map<std::uint64_t, float> measured_;
  std::vector<Point> favourites_;
  // Made at the first configuration that was not measured.
  mutable std::optional<Embedding> embedding_;
  mutable std::unique_ptr<Posterior> model_;
};

}  // namespace tunewright::inline search
