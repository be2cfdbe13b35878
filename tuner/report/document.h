// Results for people, as terminal text or Markdown, and for spreadsheets.
#pragma once

#include <json/value.h>

#include <string>
#include <vector>

namespace tunewright::inline report {

// Every string is plain text, whatever it holds.
struct Document {
  struct Section {
    std::string title;
    std::vector<std::string> headings;  // as a Table's
    std::vector<std::vector<std::string>> rows;
    bool minor = false;  // folded away in Markdown
  };

  std::string headline;
  std::vector<Section> sections;  // those without rows are left out
  std::vector<std::string> notes;

  std::string text() const;
  std::string markdown() const;
};

// These fields of each object in a list.
std::string objects_as_csv(const Json::Value& objects, const std::vector<std::string>& fields);

// "+12.3%"
std::string format_percent(double percent);

// "1 run", "2 runs"
std::string counted(std::size_t count, const std::string& noun);

}  // namespace tunewright::inline report
