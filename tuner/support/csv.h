#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tunewright::inline support {

// A table with a header, as programs and spreadsheets save it. Rows with only empty cells are left
// out. Every error is an InputError that names the file.
class CsvFile {
 public:
  struct Row {
    std::size_t line;
    std::vector<std::string> cells;  // one for each column
  };

  // `measured` names a column of numbers that the table must have. It shows which line is the
  // header, whether commas, semicolons or tabs part the cells, and whether 1,5 means 1.5.
  CsvFile(std::filesystem::path file, std::string_view content, std::string_view measured);

  const std::filesystem::path& file() const { return file_; }
  const std::vector<std::string>& header() const { return header_; }
  const std::vector<Row>& rows() const { return rows_; }

  // These ignore case, unless a column has exactly this name.
  std::optional<std::size_t> find_column(std::string_view name) const;
  std::size_t column(std::string_view name) const;

  double number(const Row& row, std::size_t column) const;

  [[noreturn]] void fail(const Row& row, const std::string& cause) const;

 private:
  void check_shape(const Row& header) const;
  void replace_decimal_commas();

  std::filesystem::path file_;
  std::vector<std::string> header_;
  std::vector<Row> rows_;
};

// Quoted where it must be, and never a formula to a spreadsheet.
std::string csv_text_cell(const std::string& text);

// The text that such a cell was made of.
std::string text_of_csv_cell(const std::string& cell);

}  // namespace tunewright::inline support
