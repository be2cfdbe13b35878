// A subcommand is a struct of its options, with `declare(Options&)` and `run(Console&)`, in a file
// of its own that enters it here. One that runs compilers also has a constant `kCompiles`.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tuner/cli/console.h"
#include "tuner/cli/options.h"

namespace tunewright::inline cli {

enum class ExitStatus { success = 0, no = 1, bad_input = 2, environment = 3 };

struct SubcommandEntry {
  std::string summary;
  std::function<void(Options&)> declare;
  std::function<ExitStatus(Console&)> run;  // empty for a group
  bool compiles = false;                    // so that it has --verbose and --keep
};

// By their words: "tune", "cache", "cache show".
inline std::map<std::string, SubcommandEntry>& subcommands() {
  static std::map<std::string, SubcommandEntry> entries;
  return entries;
}

template <class Command>
struct Subcommand {
  Subcommand(const std::string& name, const std::string& summary) {
    const auto command = std::make_shared<Command>();
    subcommands()[name] = {summary, [command](Options& options) { command->declare(options); },
                           [command](Console& console) { return command->run(console); },
                           requires {Command::kCompiles;
  }
};
}  // namespace tunewright::inline cli
}
;

struct SubcommandGroup {
  SubcommandGroup(const std::string& name, const std::string& summary,
                  void (*add_examples)(Options&)) {
    subcommands()[name] = {summary, add_examples};
  }
};

ExitStatus run_command_line(std::vector<std::string> words, Console& console);

}  // namespace tunewright::inline cli
