// The commands and their options, as the parser holds them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tunewright::inline cli {

// How help shows these values.
inline constexpr std::string_view kFileForm = "FILE", kSpecForm = "SPEC";

struct OptionDescription {
  std::vector<std::string> names;  // with their dashes; none for a positional argument
  std::string help;
  std::string form;  // of its value; empty for a flag
  std::vector<std::string> choices;
  bool takes_following_words = false;
};

struct CommandDescription {
  std::string name;
  std::string summary;
  std::vector<OptionDescription> options, positionals;
  std::vector<CommandDescription> commands;
};

CommandDescription describe_program();

}  // namespace tunewright::inline cli
