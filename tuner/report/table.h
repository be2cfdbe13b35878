#pragma once

#include <string>
#include <vector>

namespace tunewright::inline report {

// Columns for a terminal. A heading that starts with '>' is aligned to the right, and a column that
// is empty in every row is left out.
class Table {
 public:
  explicit Table(std::vector<std::string> headings) : headings_(std::move(headings)) {}

  void add(std::vector<std::string> row) { rows_.push_back(std::move(row)); }
  std::string render() const;

 private:
  std::vector<std::string> headings_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace tunewright::inline report
