// A source with its own headers read in and its macros expanded, but for those that stand for a
// number: they keep their names, since they may be what is to be tuned.
#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "tuner/draft/tokens.h"

namespace tunewright::draft {

// Around the tokens of an included file.
inline constexpr std::string_view kIncludeBegin = "#begin", kIncludeEnd = "#end";

struct Preprocessed {
  Tokens tokens;
  std::map<std::string, std::int64_t> fixed;    // by a plain #define
  std::map<std::string, std::int64_t> guarded;  // by a #define under an #ifndef
  // Undefined or guarded macros that an #if reads, with the numbers that it compares them with.
  std::map<std::string, std::set<std::int64_t>> tested;
  std::set<std::string> asked_for;  // undefined macros that an #ifdef or #ifndef names
  std::set<std::filesystem::path> include_dirs;
};

// Of an #if that cannot be decided, all branches are kept whose braces allow it.
// Throws InputError if the file cannot be read.
Preprocessed preprocess(const std::filesystem::path& file);

}  // namespace tunewright::draft
