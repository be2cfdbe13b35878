// What a command uses of the option parser, whose own header is too slow to compile in each.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace CLI {  // NOLINT(readability-identifier-naming): the parser's
class App;
class Option;
}  // namespace CLI

namespace tunewright::inline cli {

class Option {
 public:
  explicit Option(CLI::Option* option) : option_(option) {}

  Option required() const;
  Option within(double least, double most = 1e18) const;
  Option shown_as(const std::string& form) const;
  // For a list that is given by repeating the option, so that it does not swallow what follows.
  Option one_at_a_time() const;

  // For a file, or the name of a shipped spec.
  Option names_specs() const;

 private:
  CLI::Option* option_;
};

// Names are as in "-o,--output", or a bare word for a positional argument.
class Options {
 public:
  explicit Options(CLI::App& app) : app_(app) {}

  // T is std::string, a path, std::size_t or double; an optional of one; or a list of texts or
  // paths.
  template <class T>
  Option add(const std::string& names, T& value, const std::string& help);

  void add_flag(const std::string& names, bool& value, const std::string& help);

  // Takes every --benchmark_NAME[=VALUE], and --v=LEVEL.
  void add_google_benchmark_flags(std::vector<std::string>& flags);

  // `choose` gets the position of the word that was given. `what` names one in errors.
  Option add_choice(const std::string& names, std::string_view what,
                    std::span<const std::string_view> words,
                    std::function<void(std::size_t)> choose, const std::string& help);

  // For the end of the command's help. `command` is a whole line for a shell, from "tunewright" on.
  void example(const std::string& command, const std::string& what_it_does);

 private:
  CLI::App& app_;
};

}  // namespace tunewright::inline cli
