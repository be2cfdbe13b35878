#include "tuner/support/csv.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "tuner/support/errors.h"
#include "tuner/support/files.h"
#include "tuner/support/json.h"
#include "tuner/support/lower_case.h"
#include "tuner/support/number_text.h"
#include "tuner/support/plain_spaces.h"

namespace tunewright::inline support {
namespace {

constexpr std::string_view kFormulaStarts = "=+-@\t\r";

// Where a table's header is, and what parts its cells.
struct Layout {
  std::size_t offset = 0;
  char separator = ',';
};

struct SplitText {
  std::vector<CsvFile::Row> rows;
  bool ends_inside_quotes;
};

// Takes one cell off the front of `rest`, without the blanks around it. A quote that is not at the
// start or the end of a cell is text. Nothing if a quote is never closed.
std::optional<std::string> take_cell(std::string_view& rest, char separator) {
  const std::string_view blanks = separator == '\t' ? " " : " \t";
  const std::string ends{separator, '\r', '\n'};
  const auto skip_to = [&](std::size_t at) { rest.remove_prefix(std::min(at, rest.size())); };
  skip_to(rest.find_first_not_of(blanks));
  if (!rest.starts_with('"')) {
    const std::string_view cell = rest.substr(0, rest.find_first_of(ends));
    skip_to(cell.size());
    return std::string(cell.substr(0, cell.find_last_not_of(blanks) + 1));
  }
  std::string cell;
  for (std::size_t at = 1; at < rest.size(); ++at) {
    if (rest[at] == '"') {
      const std::size_t next = rest.find_first_not_of(blanks, at + 1);
      if (next == std::string_view::npos || ends.find(rest[next]) != std::string::npos) {
        skip_to(next);
        return cell;
      }
      if (rest[at + 1] == '"') ++at;
    }
    cell += rest[at];
  }
  return std::nullopt;
}

SplitText split_rows(std::string_view text, Layout layout) {
  SplitText split{};
  std::size_t line = 1 + std::ranges::count(text.substr(0, layout.offset), '\n');
  std::vector<std::string> cells;
  for (std::string_view rest = text.substr(layout.offset);; rest.remove_prefix(1)) {
    std::optional<std::string> cell = take_cell(rest, layout.separator);
    split.ends_inside_quotes = !cell;
    if (!cell) return split;
    line += std::ranges::count(cells.emplace_back(std::move(*cell)), '\n');
    if (rest.starts_with(layout.separator)) continue;
    if (!std::ranges::all_of(cells, &std::string::empty))
      split.rows.push_back({line, std::move(cells)});
    cells.clear();
    if (rest.empty()) return split;
    if (rest[0] == '\n') ++line;
  }
}

std::optional<std::size_t> position_of(std::string_view name,
                                       const std::vector<std::string>& cells) {
  auto found = std::ranges::find(cells, name);
  if (found == cells.end()) found = std::ranges::find(cells, lower_case(name), lower_case);
  if (found == cells.end()) return std::nullopt;
  return found - cells.begin();
}

// A title, notes or Excel's `sep=;` may stand above the header.
Layout find_layout(std::string_view text, std::string_view column) {
  text = text.substr(0, 1 << 16);
  for (std::size_t offset = 0, end = 0; offset < text.size(); offset = end + 1) {
    end = std::min(text.find_first_of("\r\n", offset), text.size());
    for (const char separator : {',', ';', '\t'}) {
      const auto rows = split_rows(text.substr(offset, end - offset), {0, separator}).rows;
      if (!rows.empty() && position_of(column, rows[0].cells)) return {offset, separator};
    }
  }
  return {};
}

// Such as 1,024 for the mark ','.
bool could_be_thousands(std::string_view cell, char mark) {
  cell.remove_prefix(cell.starts_with('-') ? 1 : 0);
  const std::size_t at = cell.find_first_not_of("0123456789");
  return at >= 1 && at <= 3 && cell[0] != '0' && cell[at] == mark && cell.size() == at + 4 &&
         cell.find_last_not_of("0123456789") == at;
}

// Nothing unless the cell is a number with a decimal comma.
std::optional<std::string> with_decimal_point(std::string cell) {
  const std::size_t comma = cell.find(',');
  if (comma == std::string::npos) return std::nullopt;
  cell[comma] = '.';
  return parse_number(cell) ? std::optional(cell) : std::nullopt;
}

}  // namespace

CsvFile::CsvFile(std::filesystem::path file, std::string_view content, std::string_view measured)
    : file_(std::move(file)) {
  if (content.starts_with(kByteOrderMark)) content.remove_prefix(kByteOrderMark.size());
  const std::string text = with_plain_spaces(content);
  auto [rows, ends_inside_quotes] = split_rows(text, find_layout(text, measured));
  if (ends_inside_quotes) {
    fail({rows.empty() ? 1 : rows.back().line + 1}, "a quote is opened and never closed");
  }
  if (rows.empty()) throw InputError(file_.string() + " is empty");
  rows_ = std::move(rows);
  const Row header = std::move(rows_[0]);
  rows_.erase(rows_.begin());
  header_ = header.cells;
  const std::size_t numbers = column(measured);
  check_shape(header);
  const auto shows_decimal_comma = [&](const Row& row) {
    return with_decimal_point(row.cells[numbers]) && !could_be_thousands(row.cells[numbers], ',');
  };
  if (std::ranges::any_of(rows_, shows_decimal_comma)) replace_decimal_commas();
}

void CsvFile::check_shape(const Row& header) const {
  constexpr std::size_t kMostColumns = 1000;
  if (header_.size() > kMostColumns) {
    fail(header, fmt::format("the table is over the limit of {} columns", kMostColumns));
  }
  for (const std::string& name : header_) {
    if (name.empty() || std::ranges::count(header_, name) == 1) continue;
    fail(header, "two columns are named '" + name + "'");
  }
  for (const Row& row : rows_) {
    if (row.cells.size() == header_.size()) continue;
    fail(row, fmt::format("there are {} cells, but the header has {}", row.cells.size(),
                          header_.size()));
  }
}

void CsvFile::replace_decimal_commas() {
  for (Row& row : rows_) {
    for (std::string& cell : row.cells) {
      if (could_be_thousands(cell, '.')) {
        fail(row, "in a table with decimal commas, write '" + cell + "' with no point");
      }
      cell = with_decimal_point(cell).value_or(cell);
    }
  }
}

std::optional<std::size_t> CsvFile::find_column(std::string_view name) const {
  return position_of(name, header_);
}

std::size_t CsvFile::column(std::string_view name) const {
  if (const std::optional<std::size_t> found = find_column(name)) return *found;
  const std::string cells = fmt::format("{}", fmt::join(header_, ", "));
  throw InputError(fmt::format("{} has no column '{}', or is not CSV in UTF-8; its header is {}",
                               file_.string(), name, indented_json(cells.substr(0, 500))));
}

double CsvFile::number(const Row& row, std::size_t column) const {
  const std::string& cell = row.cells[column];
  if (const std::optional<Value> value = parse_number(cell)) return to_double(*value);
  fail(row, fmt::format("'{}' must be a number such as 1234.5, not '{}'", header_[column], cell));
}

void CsvFile::fail(const Row& row, const std::string& cause) const {
  throw InputError(fmt::format("{}:{}: {}", file_.string(), row.line, cause));
}

std::string csv_text_cell(const std::string& text) {
  std::string cell = text.find_first_of(kFormulaStarts) == 0 ? "'" + text : text;
  if (cell.find_first_of("\",\r\n") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char c : cell) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string text_of_csv_cell(const std::string& cell) {
  return cell.starts_with('\'') && cell.find_first_of(kFormulaStarts) == 1 ? cell.substr(1) : cell;
}

}  // namespace tunewright::inline support
