#pragma once

#include <unordered_map>

#include "tuner/search/domain.h"
#include "tuner/search/timings.h"

namespace tunewright::inline search {

// The configurations of a table. A point is the number of a row.
class TableDomain : public Domain {
 public:
  explicit TableDomain(const Timings& table);

  const std::vector<Parameter>& parameters() const override { return parameters_; }
  Levels levels(Point point) const override { return rows_[point]; }
  std::optional<Point> find(const Levels& levels) const override;
  std::optional<Point> first_from(Point point) const override;
  std::optional<Point> sample(std::uint64_t seed, std::uint64_t draw) const override;
  std::optional<std::vector<Point>> list(std::size_t limit) const override;

 private:
  std::vector<Parameter> parameters_;
  std::vector<Levels> rows_;
  std::unordered_map<std::uint64_t, Point> first_row_;  // by key_of()
};

}  // namespace tunewright::inline search
