#include "tuner/draft/preprocess.h"

#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "tuner/compile/batch.h"
#include "tuner/compile/directive.h"
#include "tuner/judge/status.h"
#include "tuner/support/clock.h"
#include "tuner/support/errors.h"

namespace tunewright::draft {

Preprocessor::Preprocessor(const fs::path& source, const Command& flags)
    : source_(fs::absolute(source)) {
  read_file(source);
  const fs::path empty = scratch_.path() / "empty";
  fs::create_directory(empty);
  command_ = find_host_compiler() + Command{"-x", "c++", "-nostdinc", "-w"} + flags +
             Command{"-I" + empty.string()};
  std::vector<fs::path> files{source_};
  for (const fs::path& file : read_make_rule(output_of({"-M", "-MG", "-MT", "source"}))) {
    if (file.is_absolute() && fs::is_regular_file(file)) files.push_back(file);
    if (file.is_absolute() || file.lexically_normal().string().starts_with("..")) continue;
    std::error_code is_also_a_folder;
    fs::create_directories((empty / file).parent_path(), is_also_a_folder);
    std::ofstream(empty / file).close();
  }
  find_settable_macros(files);
}

// The preprocessor goes on after an #error, which may only be about a header that was left empty.
std::string Preprocessor::output_of(const Command& more) const {
  const fs::path output = scratch_.path() / "output";
  const Command script{"/bin/sh", "-c", R"(exec "$@" >"$0")", output};
  const Completion done =
      run_command(script + command_ + more + Command{source_}, scratch_.path(), now_seconds() + 60);
  if (const std::size_t at = done.log.find("fatal error: "); at != std::string::npos)
    throw InputError(first_error(done.log.substr(done.log.rfind('\n', at) + 1)));
  return read_file(output, 64);
}

// `words` are an #if, #elif or #ifndef, and `bodies` those of the macros that end up defined.
void Preprocessor::read_condition(const Tokens& words,
                                  const std::map<std::string, Tokens>& bodies) {
  const bool is_guard =
      token_at(words, 1) == "ifndef" || (token_at(words, 2) == "!" && holds(words, "defined"));
  for (std::size_t i = 2; i < words.size(); ++i) {
    std::string name = words[i];
    if (!is_word(name) || name.starts_with('_') || name == "defined") continue;
    const Tokens body = bodies.contains(name) ? bodies.at(name) : Tokens();
    if (const auto number = integer_in(body); is_guard && number) settable[name] = *number;
    if (body.size() == 1 && is_word(body[0])) name = body[0];
    if (is_guard || i + 2 >= words.size() || words[i + 1] != "==") continue;
    const auto compared = integer_in({&words[i + 2], 1});
    if (compared) tested[name].insert(*compared);
    if (compared && !bodies.contains(name)) settable.emplace(name, *compared);
  }
}

void Preprocessor::find_settable_macros(const std::vector<fs::path>& files) {
  std::map<std::string, Tokens> bodies;
  std::istringstream output(output_of({"-E", "-dM"}));
  for (std::string line; std::getline(output, line);) {
    const Tokens words = tokenize_line(line);
    if (words.size() > 2) bodies[words[2]].assign(words.begin() + 3, words.end());
  }
  for (const fs::path& file : files) {
    std::istringstream lines(read_file(file));
    for (std::string line; std::getline(lines, line);) {
      if (is_one_of(Directive(line).name, {"if", "elif", "ifndef"}))
        read_condition(tokenize_line(line.substr(0, std::min(line.find("//"), line.find("/*")))),
                       bodies);
    }
  }
}

Tokens Preprocessor::run(const MacroValues& kept) const {
  // A macro is not expanded inside itself, and an #if takes the name that is left for 0.
  Command options{"-E"};
  for (const auto& [name, value] : kept)
    options.push_back(fmt::format("-D{0}=({1}+0*{0})", name, value));
  Tokens tokens;
  std::string first_file;
  std::istringstream lines(output_of(options));
  for (std::string line; std::getline(lines, line);) {
    Tokens words = tokenize_line(line);
    if (token_at(words, 0) == "#" && words.size() > 2 && integer_in({&words[1], 1})) {
      if (first_file.empty()) first_file = words[2];
      words = {std::string(words[2] == first_file ? kInSource : kInHeader)};
    } else if (token_at(words, 0) == "#") {
      // A macro in `#pragma unroll` is a use of it.
      words.erase(words.begin(), token_at(words, 2) == "unroll" ? words.begin() + 3 : words.end());
      if (!words.empty()) words.emplace_back(";");
    }
    for (std::size_t i = 0; i < words.size(); ++i) {
      const bool is_kept = words[i] == "(" && i + 6 < words.size() && words[i + 3] == "0" &&
                           kept.contains(words[i + 5]);
      tokens.push_back(words[is_kept ? i + 5 : i]);
      if (is_kept) i += 6;
    }
  }
  return tokens;
}

}  // namespace tunewright::draft
