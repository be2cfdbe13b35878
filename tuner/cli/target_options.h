// The option with which a build tells `export` and `cache check` of its target's definitions.
#pragma once

#include <sstream>

#include "tuner/cli/subcommand.h"
#include "tuner/support/files.h"

namespace tunewright::inline cli {

struct TargetOptions {
  std::optional<fs::path> definitions;

  void declare(Options& options) {
    options.add(
        "--definitions", definitions,
        "A file with the macros of the program that gets the winners, one NAME=VALUE a line");
  }

  void apply(Context& context) const {
    std::istringstream lines(definitions ? read_file(*definitions) : "");
    for (std::string line; std::getline(lines >> std::ws, line);) {
      if (line.starts_with(kByteOrderMark)) line.erase(0, kByteOrderMark.size());
      line.erase(line.find_last_not_of(" \r") + 1);
      context.target_definitions.push_back(line.substr(line.starts_with("-D") ? 2 : 0));
    }
  }
};

}  // namespace tunewright::inline cli
