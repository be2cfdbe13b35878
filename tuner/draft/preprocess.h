// Asks the host's preprocessor what a source says.
#pragma once

#include <map>
#include <set>

#include "tuner/draft/tokens.h"
#include "tuner/support/files.h"
#include "tuner/support/process.h"

namespace tunewright::draft {

// Each stands before tokens of the source itself, or of a header.
inline constexpr std::string_view kInSource = "#source", kInHeader = "#header";

using MacroValues = std::map<std::string, std::int64_t>;

// The system's and the toolkit's headers are taken to be empty, so it needs no toolkit and is
// quick.
class Preprocessor {
 public:
  // Throws InputError if the source cannot be read.
  Preprocessor(const fs::path& source, const Command& flags);

  // These macros keep their names in the text, and have their values in each #if.
  Tokens run(const MacroValues& kept) const;

  MacroValues settable;  // numbers under an #ifndef, and undefined macros that an #if compares
  std::map<std::string, std::set<std::int64_t>> tested;  // with what an #if compares them with

 private:
  std::string output_of(const Command& more) const;
  void read_condition(const Tokens& words, const std::map<std::string, Tokens>& bodies);
  void find_settable_macros(const std::vector<fs::path>& files);

  fs::path source_;
  TemporaryFolder scratch_;
  Command command_;
};

}  // namespace tunewright::draft
