#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace tunewright::track {

struct NamedSeries {
  std::string name;
  std::vector<std::int64_t> indices;  // ascending
  std::vector<double> values;
};

// From the columns series, index and value, with rows in any order. A row without a value is a run
// that was missed. Throws InputError.
std::vector<NamedSeries> read_series_csv(const std::filesystem::path& file);

}  // namespace tunewright::track
