#include "tuner/report/table.h"

#include <fmt/format.h>

#include <algorithm>

namespace tunewright::inline report {

namespace {

std::size_t characters_in(const std::string& utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

std::string Table::render() const {
  std::vector<std::string> lines(rows_.size() + 1);
  for (std::size_t column = 0; column < headings_.size(); ++column) {
    std::size_t width = 0;
    for (const auto& row : rows_) width = std::max(width, characters_in(row[column]));
    if (width == 0) continue;
    const bool right = headings_[column].starts_with('>');
    const std::string heading = headings_[column].substr(right ? 1 : 0);
    width = std::max(width, heading.size());
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::string& cell = i == 0 ? heading : rows_[i - 1][column];
      lines[i] +=
          right ? fmt::format("{:>{}}  ", cell, width) : fmt::format("{:<{}}  ", cell, width);
    }
  }
  std::string text;
  for (const std::string& line : lines)
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  return text;
}

}  // namespace tunewright::inline report
