#include "tests/support/project.h"

#include <algorithm>
#include <iterator>
#include <sstream>

#include "tuner/backends/toolchain.h"
#include "tuner/store/sqlite.h"

namespace tunewright {
namespace {

constexpr const char* kTuneWords = "tune spec.yaml --db results.db --json ";

Command split(const std::string& words) {
  std::istringstream stream(words);
  return {std::istream_iterator<std::string>(stream), {}};
}

Command tunewright_command(Command words) {
  const auto is_variable = [](const std::string& word) {
    return word.find('=') != std::string::npos;
  };
  words.insert(std::ranges::find_if_not(words, is_variable),
               fs::canonical(own_executable()).parent_path() / "tunewright");
  return Command{"XDG_CACHE_HOME=cache"} + words;
}

std::unique_ptr<Process> start(const Command& command, const fs::path& folder) {
  const Command shell{"/bin/sh", "-c", R"(echo $$ >pid; exec env "$@" >stdout)", "sh"};
  return std::make_unique<Process>(shell + command, folder);
}

}  // namespace

Counts Outcome::counts() const {
  const Json::Value all = json()["counts"];
  Counts counts;
  for (const std::string& name : all.getMemberNames()) {
    if (all[name].asInt() != 0) counts[name] = all[name].asInt();
  }
  return counts;
}

Outcome Project::run_program(const Command& command) const {
  constexpr double kPatienceSeconds = 800;
  const std::unique_ptr<Process> process = start(command, path());
  const Exit exit = process->wait(kPatienceSeconds).value();
  return {exit.signal != 0 ? -exit.signal : exit.code, read("stdout"), process->take_log()};
}

Outcome Project::run_words(const Command& words) const {
  return run_program(tunewright_command(words));
}

Outcome Project::run(const std::string& words) const { return run_words(split(words)); }

Outcome Project::tune(const std::string& more_words) const { return run(kTuneWords + more_words); }

std::unique_ptr<Process> Project::start_tune(const Command& variables) const {
  return start(tunewright_command(variables + split(kTuneWords)), path());
}

std::map<std::string, std::string> Project::trials_by(const std::string& parameter,
                                                      const std::string& column) const {
  Sqlite database(path("results.db"), false);
  Statement row(database,
                "SELECT json_extract(configuration, ?), " + column +
                    " FROM trials WHERE configuration NOT NULL ORDER BY id",
                "$." + parameter);
  std::map<std::string, std::string> trials;
  while (row.step()) trials[row.text(0)] = row.text(1);
  return trials;
}

std::string Project::query(const std::string& sql) const {
  Sqlite database(path("results.db"), false);
  Statement row(database, sql);
  return row.step() ? row.text(0) : "";
}

}  // namespace tunewright
