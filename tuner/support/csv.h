#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace tunewright {

// A comma-separated file with a header, which may be gzipped. Rows with only empty cells are left
// out. Every error is an InputError that names the file.
class CsvFile {
 public:
  struct Row {
    std::size_t line;
    std::vector<std::string> cells;  // one for each column
  };

  explicit CsvFile(std::filesystem::path file);

  const std::vector<std::string>& header() const { return header_; }
  const std::vector<Row>& rows() const { return rows_; }
  std::size_t column(std::string_view name) const;
  double number(const Row& row, std::size_t column) const;

  [[noreturn]] void fail(const Row& row, const std::string& cause) const;

 private:
  std::filesystem::path file_;
  std::vector<std::string> header_;
  std::vector<Row> rows_;
};

// Quoted where it must be, and never a formula to a spreadsheet.
std::string csv_text_cell(const std::string& text);

}  // namespace tunewright
