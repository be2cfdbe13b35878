#include "tuner/report/document.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "tuner/report/table.h"
#include "tuner/support/csv.h"

namespace tunewright::inline report {
namespace {

// GitHub drops a summary of more than a megabyte.
constexpr std::size_t kMostMarkdownRows = 300;

std::string on_one_line(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return std::iscntrl(c) != 0; }, ' ');
  return text;
}

std::string markdown_text(const std::string& plain) {
  const std::string text = " " + on_one_line(plain) + " ";
  const auto is_word = [&](std::size_t i) {
    return std::isalnum(static_cast<unsigned char>(text[i])) != 0;
  };
  std::string escaped;
  for (std::size_t i = 1; i + 1 < text.size(); ++i) {
    const char c = text[i];
    if (c == '<' || c == '>' || c == '&') {
      escaped += c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&amp;";
      continue;
    }
    const bool inside_word = c == '_' && is_word(i - 1) && is_word(i + 1);
    if (!inside_word && std::string_view("\\`*_[]|~$#").find(c) != std::string_view::npos) {
      escaped += '\\';
    }
    escaped += c;
  }
  return escaped;
}

std::string markdown_table(const Document::Section& section) {
  const std::size_t shown = std::min(section.rows.size(), kMostMarkdownRows);
  std::vector<std::string> lines(shown + 2, "|");
  for (std::size_t column = 0; column < section.headings.size(); ++column) {
    if (std::ranges::all_of(section.rows, [&](const auto& row) { return row[column].empty(); })) {
      continue;
    }
    const bool right = section.headings[column].starts_with('>');
    lines[0] += " " + section.headings[column].substr(right ? 1 : 0) + " |";
    lines[1] += right ? "--:|" : "---|";
    for (std::size_t i = 0; i < shown; ++i) {
      lines[i + 2] += " " + markdown_text(section.rows[i][column]) + " |";
    }
  }
  if (shown < section.rows.size()) {
    lines.push_back(fmt::format("\nAnd {} more.", section.rows.size() - shown));
  }
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

}  // namespace

std::string Document::text() const {
  std::string text;
  for (const Section& section : sections) {
    if (section.rows.empty()) continue;
    Table table(section.headings);
    for (std::vector<std::string> row : section.rows) {
      std::ranges::transform(row, row.begin(), on_one_line);
      table.add(std::move(row));
    }
    text += section.title + "\n" + table.render() + "\n";
  }
  text += on_one_line(headline) + "\n";
  for (const std::string& note : notes) text += on_one_line(note) + "\n";
  return text;
}

std::string Document::markdown() const {
  std::string text = "## " + markdown_text(headline) + "\n";
  for (const Section& section : sections) {
    if (section.rows.empty()) continue;
    text += section.minor ? fmt::format("\n<details><summary>{} ({})</summary>\n\n{}\n</details>\n",
                                        section.title, section.rows.size(), markdown_table(section))
                          : fmt::format("\n### {}\n\n{}", section.title, markdown_table(section));
  }
  for (const std::string& note : notes) text += "\n" + markdown_text(note) + "\n";
  return text;
}

std::string objects_as_csv(const Json::Value& objects, const std::vector<std::string>& fields) {
  std::string csv = fmt::format("{}\n", fmt::join(fields, ","));
  for (const Json::Value& object : objects) {
    std::vector<std::string> cells;
    for (const std::string& field : fields) {
      const Json::Value& value = object[field];
      cells.push_back(value.isNumeric() ? fmt::format("{:.9g}", value.asDouble())
                                        : csv_text_cell(value.asString()));
    }
    csv += fmt::format("{}\n", fmt::join(cells, ","));
  }
  return csv;
}

std::string format_percent(double percent) {
  if (std::isinf(percent)) return "from 0";
  return fmt::format("{:+.{}f}%", percent, std::abs(percent) < 99.95 ? 1 : 0);
}

std::string counted(std::size_t count, const std::string& noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace tunewright::inline report
