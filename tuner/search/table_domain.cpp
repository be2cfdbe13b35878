#include "tuner/search/table_domain.h"

#include <map>
#include <numeric>

#include "tuner/judge/random_bits.h"

namespace tunewright::inline search {

TableDomain::TableDomain(const Timings& table)
    : rows_(table.rows.size(), Levels(table.parameters.size())) {
  for (std::size_t i = 0; i < table.parameters.size(); ++i) {
    std::map<Value, std::size_t> levels;
    for (const Timings::Row& row : table.rows) levels.try_emplace(row.configuration[i]);
    Parameter& parameter = parameters_.emplace_back(Parameter{table.parameters[i]});
    for (auto& [value, level] : levels) {
      level = parameter.values.size();
      parameter.values.push_back(value);
    }
    for (Point row = 0; row < rows_.size(); ++row) {
      rows_[row][i] = levels.at(table.rows[row].configuration[i]);
    }
  }
  for (Point row = 0; row < rows_.size(); ++row) first_row_.try_emplace(key_of(rows_[row]), row);
}

std::optional<Point> TableDomain::find(const Levels& levels) const {
  const auto found = first_row_.find(key_of(levels));
  return found == first_row_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Point> TableDomain::first_from(Point point) const {
  return point < rows_.size() ? std::optional(point) : std::nullopt;
}

std::optional<Point> TableDomain::sample(std::uint64_t seed, std::uint64_t draw) const {
  if (rows_.empty()) return std::nullopt;
  return random_bits(seed, draw) % rows_.size();
}

std::optional<std::vector<Point>> TableDomain::list(std::size_t limit) const {
  if (rows_.size() > limit) return std::nullopt;
  std::vector<Point> rows(rows_.size());
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

}  // namespace tunewright::inline search
