#pragma once

#include <string>
#include <string_view>

namespace tunewright::inline compile {

// A line of source as the preprocessor reads it, for code that follows includes itself.
struct Directive {
  explicit Directive(std::string_view line);

  std::string name;    // such as "include"; empty for a line that is no directive
  std::string word;    // the one after the name
  std::string header;  // what stands between <> or "" there
  bool has_angles = false;
};

}  // namespace tunewright::inline compile
