#include "tuner/cli/options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cstdio>
#include <filesystem>
#include <optional>

#include "tuner/api/shipped_specs.h"
#include "tuner/cli/command_table.h"
#include "tuner/cli/complete_words.h"
#include "tuner/cli/subcommand.h"
#include "tuner/expression/suggest.h"
#include "tuner/support/errors.h"

namespace tunewright::inline cli {
namespace {

template <class T>
constexpr std::string_view kFormOf = std::is_integral_v<T> ? "N" : "NUMBER";
template <>
constexpr std::string_view kFormOf<std::string> = "TEXT";
template <>
constexpr std::string_view kFormOf<std::filesystem::path> = kFileForm;
template <class T>
constexpr std::string_view kFormOf<std::optional<T>> = kFormOf<T>;
template <class T>
constexpr std::string_view kFormOf<std::vector<T>> = kFormOf<T>;

// The parser would read 010 as 8, and -1 as the largest number.
std::string as_whole_number(const std::string& text) {
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc() && *end == '\0') return std::to_string(number);
  throw CLI::ValidationError("expected a whole number, not '" + text + "'");
}

OptionDescription describe_option(const CLI::Option& option) {
  OptionDescription described{.help = option.get_description()};
  for (const std::string& name : option.get_snames()) described.names.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) described.names.push_back("--" + name);
  if (option.get_items_expected_max() == 0) return described;
  const std::string& form = described.form = option.get_type_name();
  if (form.starts_with('{'))
    described.choices = CLI::detail::split(form.substr(1, form.size() - 2), ',');
  described.takes_following_words =
      option.get_positional() ? option.get_expected_max() > 1 : option.get_allow_extra_args();
  return described;
}

CommandDescription describe_command(const CLI::App& app) {
  CommandDescription command{app.get_name(), app.get_description()};
  for (const CLI::Option* option : app.get_options())
    (option->get_positional() ? command.positionals : command.options)
        .push_back(describe_option(*option));
  for (const CLI::App* member : app.get_subcommands({}))
    command.commands.push_back(describe_command(*member));
  return command;
}

void add_program_examples(CLI::App& program) {
  Options options(program);
  options.example("tunewright init kernel.cu -o kernel.yaml", "Draft a spec for your kernel");
  options.example("tunewright tune kernel.yaml --db results.db", "Find its winners");
  options.example("tunewright export --db results.db -o tunings.twc",
                  "Write them to a tuning cache, for your build");
  program.footer(program.get_footer() +
                 "\n\nEach command has its own --help. Exit status: 0 success; 1 the answer is no; "
                 "2 bad usage or input;\n3 the environment, such as a missing device or compiler.");
}

// The parser, with every command declared.
struct CommandParser {
  CommandParser() {
    app.set_help_flag("-h,--help", "Print this help");
    app.set_version_flag("--version", "tunewright " TUNEWRIGHT_VERSION, "Print the version");
    app.get_formatter()->column_width(kHelpColumn);
    for (const auto& [label, ours] :
         {std::pair{"Positionals", "Arguments"}, {"REQUIRED", "(required)"}})
      app.get_formatter()->label(label, ours);
    app.require_subcommand(1);
    // In the order of their names, which puts a group before its members.
    for (const auto& [name, entry] : subcommands()) {
      const std::size_t space = name.find(' ');
      CLI::App& parent =
          space == std::string::npos ? app : *app.get_subcommand(name.substr(0, space));
      declare(*parent.add_subcommand(name.substr(space + 1), entry.summary), entry);
    }

    add_program_examples(app);
  }

  void declare(CLI::App& command, const SubcommandEntry& entry) {
    command.footer("");  // which it inherits
    Options options(command);
    entry.declare(options);
    if (!entry.run) {
      command.require_subcommand(1);
      return;
    }
    options.add_flag("--json", json, "Print the results as JSON");
    if (entry.compiles) {
      options.add_flag("--verbose", verbose,
                       "Compile anew, and show each command with its whole log");
      options
          .add("--keep", keep_folder, "Compile anew, and keep the generated files in this folder")
          .shown_as("DIR");
    }
    command.callback([this, &entry] { chosen = &entry; });
  }

  static constexpr std::size_t kHelpColumn = 32;
  CLI::App app{"Tunes GPU and host kernels, and ships the winners.", "tunewright"};
  const SubcommandEntry* chosen = nullptr;
  bool json = false, verbose = false;
  std::optional<std::filesystem::path> keep_folder;
};

// The command that the first words name. The parser would only say that one is required.
std::pair<const CLI::App*, std::string> find_command(const CLI::App& app, const std::string& name,
                                                     std::span<const std::string> words) {
  const std::vector<const CLI::App*> members = app.get_subcommands({});
  if (members.empty() || words.empty() || words[0].starts_with('-')) return {&app, name};
  std::vector<std::string> known;
  for (const CLI::App* command : members) {
    if (command->get_name() == words[0])
      return find_command(*command, name + " " + words[0], words.subspan(1));
    known.push_back(command->get_name());
  }
  throw InputError(unknown_name("command", words[0], known));
}

std::string help_of(const CLI::App& command, const std::string& name) {
  return command.help(
      name.substr(0, name.size() - std::min(name.size(), command.get_name().size() + 1)));
}

// A misspelt option comes first, since it may be why another is missing.
std::string explain(const CLI::ParseError& error, const CLI::App& program,
                    const CLI::App& command) {
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_items_expected_max() == 1 && option->count() > 1)
      return option->get_name() + " is given twice";
  }
  std::vector<std::string> surplus = program.remaining(true);
  std::erase(surplus, "--");
  if (surplus.empty()) return error.what();
  std::vector<std::string> known;
  for (const OptionDescription& option : describe_command(command).options)
    known.push_back(option.names.back());
  const std::string& word = surplus[0];
  const std::string cause = word.starts_with('-')
                                ? unknown_name("option", word.substr(0, word.find('=')), known)
                                : fmt::format("'{}' is one argument too many", word);
  const bool is_all = dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr ||
                      command.get_require_subcommand_min() > 0;
  return is_all ? cause : fmt::format("{}\nerror: {}", cause, error.what());
}

}  // namespace

Option Option::required() const { return Option(option_->required()); }

Option Option::within(double least, double most) const {
  const auto check = [=](const std::string& text) -> std::string {
    double value = 0;
    if (CLI::detail::lexical_cast(text, value) && value >= least && value <= most) return {};
    constexpr double kNoLimit = 1e18;
    if (most >= kNoLimit && value <= most)
      return fmt::format("expected a number from {} up, not '{}'", least, text);
    return fmt::format("expected a number from {} to {}, not '{}'", least, most, text);
  };
  return Option(option_->check(CLI::Validator(check, "")));
}

Option Option::shown_as(const std::string& form) const { return Option(option_->type_name(form)); }

Option Option::one_at_a_time() const { return Option(option_->allow_extra_args(false)); }

Option Option::names_specs() const {
  return Option(option_->transform(resolve_spec)).shown_as(std::string(kSpecForm));
}

template <class T>
Option Options::add(const std::string& names, T& value, const std::string& help) {
  CLI::Option* option = app_.add_option(names, value, help);
  if (kFormOf<T> == kFormOf<std::size_t>) option->transform(as_whole_number);
  return Option(option).shown_as(std::string(kFormOf<T>));
}

#define TUNEWRIGHT_OPTION_TYPE(...) \
  template Option Options::add(const std::string&, __VA_ARGS__&, const std::string&)
TUNEWRIGHT_OPTION_TYPE(std::string);
TUNEWRIGHT_OPTION_TYPE(std::filesystem::path);
TUNEWRIGHT_OPTION_TYPE(std::size_t);
TUNEWRIGHT_OPTION_TYPE(double);
TUNEWRIGHT_OPTION_TYPE(std::optional<std::string>);
TUNEWRIGHT_OPTION_TYPE(std::optional<std::filesystem::path>);
TUNEWRIGHT_OPTION_TYPE(std::optional<std::size_t>);
TUNEWRIGHT_OPTION_TYPE(std::optional<double>);
TUNEWRIGHT_OPTION_TYPE(std::vector<std::string>);
TUNEWRIGHT_OPTION_TYPE(std::vector<std::filesystem::path>);

void Options::add_flag(const std::string& names, bool& value, const std::string& help) {
  app_.add_flag(names, value, help);
}

Option Options::add_choice(const std::string& names, std::string_view what,
                           std::span<const std::string_view> words,
                           std::function<void(std::size_t)> choose, const std::string& help) {
  const auto read = [=](const std::string& word) {
    const auto found = std::ranges::find(words, word);
    if (found == words.end())
      throw InputError(unknown_name(what, word, {words.begin(), words.end()}));
    choose(found - words.begin());
  };
  return Option(app_.add_option_function<std::string>(names, read, help))
      .shown_as(fmt::format("{{{}}}", fmt::join(words, ",")));
}

void Options::add_google_benchmark_flags(std::vector<std::string>& flags) {
  app_.allow_extras();
  app_.parse_complete_callback([&flags, &app = app_] {
    flags = app.remaining();
    std::erase(flags, "--");
    for (const std::string& flag : flags) {
      if (flag.starts_with("--benchmark_") || flag.starts_with("--v=")) continue;
      std::vector<std::string> known;
      for (const OptionDescription& option : describe_command(app).options)
        known.push_back(option.names.back());
      throw InputError(unknown_name("option", flag.substr(0, flag.find('=')), known));
    }
  });
}

void Options::example(const std::string& command, const std::string& what_it_does) {
  const std::string earlier = app_.get_footer();
  app_.footer(fmt::format("{}\n  # {}\n  {}", earlier.empty() ? "Examples:" : earlier + "\n",
                          what_it_does, command));
}

CommandDescription describe_program() { return describe_command(CommandParser().app); }

ExitStatus run_command_line(std::vector<std::string> words, Console& console) {
  if (!words.empty() && words[0] == kCompleteCommand) {
    console.print({}, complete_words(std::span(words).subspan(1)));
    return ExitStatus::success;
  }
  if (!words.empty() && words[0] == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  CommandParser program;
  const auto [command, name] = find_command(program.app, "tunewright", words);
  try {
    program.app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::Success& shown) {
    const bool is_help = dynamic_cast<const CLI::CallForHelp*>(&shown) != nullptr;
    console.print({}, is_help ? help_of(*command, name) : shown.what() + std::string("\n"));
    return ExitStatus::success;
  } catch (const CLI::ParseError& error) {
    if (std::ranges::count(name, ' ') == std::ssize(words)) {
      std::fputs(help_of(*command, name).c_str(), stderr);
      return ExitStatus::bad_input;
    }
    throw InputError(fmt::format("{}\n`{} --help` has the options, and examples.",
                                 explain(error, program.app, *command), name));
  }
  console.print_json(program.json);
  if (program.keep_folder) {
    console.context().keep_folder = std::filesystem::absolute(*program.keep_folder);
    std::filesystem::create_directories(*program.keep_folder);
  }
  if (program.verbose)
    console.context().verbose = [](const std::string& text) { std::fputs(text.c_str(), stderr); };
  return program.chosen->run(console);
}

}  // namespace tunewright::inline cli
