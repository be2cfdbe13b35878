#pragma once

#include <string>

#include "tuner/support/process.h"

namespace tunewright::inline support {

// A line that a user can paste into a shell.
inline std::string shell_line(const Command& command) {
  constexpr const char* kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./:,";
  std::string line;
  for (const std::string& word : command) {
    const char* quote =
        word.empty() || word.find_first_not_of(kPlain) != std::string::npos ? "'" : "";
    line.append(line.empty() ? "" : " ").append(quote);
    for (const char c : word) line += c == '\'' ? std::string("'\\''") : std::string(1, c);
    line += quote;
  }
  return line;
}

}  // namespace tunewright::inline support
