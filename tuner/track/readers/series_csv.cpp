#include "tuner/track/readers/series_csv.h"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <set>

#include "tuner/support/csv.h"
#include "tuner/support/errors.h"
#include "tuner/support/files.h"

namespace tunewright::track {

std::vector<NamedSeries> read_series_csv(const std::filesystem::path& file) {
  static const std::set<std::string> no_value{"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan"};
  const CsvFile csv(file, read_gzipped_or_plain(file), "value");
  const std::size_t name = csv.column("series"), index = csv.column("index"),
                    value = csv.column("value");
  std::map<std::string, std::map<std::int64_t, double>> points;
  for (const CsvFile::Row& row : csv.rows()) {
    const double place = csv.number(row, index);
    if (place != std::floor(place) || std::abs(place) > 1e15) {
      csv.fail(row, fmt::format("'index' must be a whole number, not '{}'", row.cells[index]));
    }
    if (row.cells[name].empty()) csv.fail(row, "'series' is empty");
    if (no_value.contains(row.cells[value])) continue;
    if (!points[row.cells[name]].emplace(std::llround(place), csv.number(row, value)).second) {
      csv.fail(row, fmt::format("'{}' has the index {} twice", row.cells[name], place));
    }
  }
  if (points.empty()) throw InputError(file.string() + " holds no values");

  std::vector<NamedSeries> all;
  for (const auto& [series_name, by_index] : points) {
    NamedSeries& series = all.emplace_back(NamedSeries{series_name});
    for (const auto& [place, number] : by_index) {
      series.indices.push_back(place);
      series.values.push_back(number);
    }
  }
  return all;
}

}  // namespace tunewright::track
