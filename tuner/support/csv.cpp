#include "tuner/support/csv.h"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "tuner/support/errors.h"
#include "tuner/support/files.h"

namespace tunewright {
namespace {

constexpr std::string_view kFormulaStarts = "=+-@\t\r";

struct RowCollector {
  static void add_cell(void* text, std::size_t size, void* self) {
    static_cast<RowCollector*>(self)->cells.emplace_back(static_cast<const char*>(text), size);
  }

  static void end_row(int /*terminator*/, void* self) {
    auto& [line, cells, rows] = *static_cast<RowCollector*>(self);
    if (!std::ranges::all_of(cells, &std::string::empty)) rows.push_back({line, std::move(cells)});
    cells.clear();
  }

  std::size_t line = 0;
  std::vector<std::string> cells;
  std::vector<CsvFile::Row> rows;
};

}  // namespace

CsvFile::CsvFile(const std::filesystem::path& file) : CsvFile(file, read_gzipped_or_plain(file)) {}

CsvFile::CsvFile(std::filesystem::path file, std::string_view content) : file_(std::move(file)) {
  std::string_view rest = content;
  if (rest.starts_with("\xef\xbb\xbf")) rest.remove_prefix(3);
  RowCollector collector;
  csv_parser parser{};
  csv_init(&parser, CSV_APPEND_NULL);
  // Fed a line at a time, so that each row knows where it ends.
  while (!rest.empty()) {
    const std::size_t length = std::min(rest.find('\n'), rest.size() - 1) + 1;
    ++collector.line;
    csv_parse(&parser, rest.data(), length, RowCollector::add_cell, RowCollector::end_row,
              &collector);
    rest.remove_prefix(length);
  }
  csv_fini(&parser, RowCollector::add_cell, RowCollector::end_row, &collector);
  csv_free(&parser);

  if (collector.rows.empty()) throw InputError(file_.string() + " is empty");
  rows_ = std::move(collector.rows);
  header_ = std::move(rows_[0].cells);
  for (const std::string& name : header_) {
    if (name.empty() || std::ranges::count(header_, name) == 1) continue;
    fail(rows_[0], "two columns are named '" + name + "'");
  }
  rows_.erase(rows_.begin());
  for (const Row& row : rows_) {
    if (row.cells.size() == header_.size()) continue;
    fail(row, fmt::format("there are {} cells between commas, but the header has {}",
                          row.cells.size(), header_.size()));
  }
}

std::optional<std::size_t> CsvFile::find_column(std::string_view name) const {
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  auto found = std::ranges::find(header_, name);
  if (found == header_.end()) {
    found = std::ranges::find_if(header_, [&](const std::string& other) {
      return std::ranges::equal(other, name, {}, lower, lower);
    });
  }
  if (found == header_.end()) return std::nullopt;
  return found - header_.begin();
}

std::size_t CsvFile::column(std::string_view name) const {
  if (const std::optional<std::size_t> found = find_column(name)) return *found;
  throw InputError(fmt::format("{} has no column '{}'; between commas, its first row has '{}'",
                               file_.string(), name, fmt::join(header_, "', '")));
}

double CsvFile::number(const Row& row, std::size_t column) const {
  const std::string& cell = row.cells[column];
  double value = 0;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
  if (error != std::errc() || end != cell.data() + cell.size() || !std::isfinite(value)) {
    fail(row, fmt::format("'{}' must be a number such as 1234.5, not '{}'", header_[column], cell));
  }
  return value;
}

void CsvFile::fail(const Row& row, const std::string& cause) const {
  throw InputError(fmt::format("{}:{}: {}", file_.string(), row.line, cause));
}

std::string csv_text_cell(const std::string& text) {
  std::string cell = text.find_first_of(kFormulaStarts) == 0 ? "'" : "";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell.find_first_of("\",\r\n") == std::string::npos ? cell : '"' + cell + '"';
}

std::string text_of_csv_cell(const std::string& cell) {
  return cell.starts_with('\'') && cell.find_first_of(kFormulaStarts) == 1 ? cell.substr(1) : cell;
}

}  // namespace tunewright
