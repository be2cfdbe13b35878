#include "tests/support/project.h"

#include <algorithm>
#include <iterator>
#include <sstream>
#include <thread>

#include "tuner/device/toolchain.h"
#include "tuner/store/sqlite.h"
#include "tuner/support/clock.h"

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
  words.insert(std::ranges::find_if_not(words, is_variable), tunewright_program());
  return Command{"XDG_CACHE_HOME=cache"} + words;
}

}  // namespace

bool eventually(const std::function<bool()>& condition) {
  for (const double end = now_seconds() + 120; now_seconds() < end;) {
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

fs::path tunewright_program() {
  return fs::canonical(own_executable()).parent_path() / "tunewright";
}

Counts Outcome::counts() const {
  const Json::Value all = json()["counts"];
  Counts counts;
  for (const std::string& name : all.getMemberNames()) {
    if (all[name].asInt() != 0) counts[name] = all[name].asInt();
  }
  return counts;
}

std::unique_ptr<Process> Project::start_program(const Command& command) const {
  const Command shell{"/bin/sh", "-c", R"(echo $$ >pid; exec env "$@" >stdout)", "sh"};
  return std::make_unique<Process>(shell + command, path());
}

Outcome Project::finish(Process& process) const {
  constexpr double kPatienceSeconds = 800;
  const Exit exit = process.wait(kPatienceSeconds).value();
  return {exit.signal != 0 ? -exit.signal : exit.code, read("stdout"), process.take_log()};
}

Outcome Project::run_program(const Command& command) const {
  return finish(*start_program(command));
}

std::vector<pid_t> Project::processes_here() const {
  std::vector<pid_t> found;
  const std::string here = fs::canonical(path());
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
    std::error_code gone;
    if (fs::read_symlink(entry.path() / "cwd", gone).string().starts_with(here))
      found.push_back(std::stoi(entry.path().filename()));
  }
  return found;
}

Outcome Project::run_words(const Command& words) const {
  return run_program(tunewright_command(words));
}

Outcome Project::run(const std::string& words) const { return run_words(split(words)); }

Outcome Project::tune(const std::string& more_words) const { return run(kTuneWords + more_words); }

std::unique_ptr<Process> Project::start_tune(const Command& variables) const {
  return start_program(tunewright_command(variables + split(kTuneWords)));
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
