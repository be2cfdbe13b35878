#include "tuner/cli/complete_words.h"

#include <fmt/format.h>

#include <algorithm>

#include "tuner/api/shipped_specs.h"
#include "tuner/cli/command_table.h"

namespace tunewright::inline cli {
namespace {

// What the parser would expect after some words.
class NextWord {
 public:
  explicit NextWord(const CommandDescription& program) : command_(&program) {}

  void pass(const std::string& word) {
    if (word.starts_with('-') && (open_option_ == nullptr || has_value_)) {
      const OptionDescription* option = find_option(word);
      open_option_ = option != nullptr && !option->form.empty() ? option : nullptr;
      has_value_ = false;
    } else if (open_option_ != nullptr) {
      has_value_ = true;
      if (!open_option_->takes_following_words) open_option_ = nullptr;
    } else if (const auto found =
                   std::ranges::find(command_->commands, word, &CommandDescription::name);
               found != command_->commands.end()) {
      command_ = &*found;
    } else if (const OptionDescription* next = positional();
               next == nullptr || !next->takes_following_words) {
      ++positionals_given_;
    }
  }

  std::string offers_for(const std::string& typed) const {
    if (const std::size_t equals = typed.find('=');
        typed.starts_with("--") && equals != std::string::npos)
      return values_of(find_option(typed.substr(0, equals)), typed.substr(0, equals + 1), typed);
    if (open_option_ != nullptr && !(has_value_ && typed.starts_with('-')))
      return values_of(open_option_, "", typed);
    if (positional() != nullptr && !typed.starts_with('-'))
      return values_of(positional(), "", typed);
    std::string lines = "words\n";
    if (!command_->commands.empty() && !typed.starts_with('-')) {
      for (const CommandDescription& command : command_->commands)
        lines += offer(command.name, command.summary, typed);
      return lines;
    }
    for (const OptionDescription& option : command_->options) {
      for (const std::string& name : option.names) lines += offer(name, option.help, typed);
    }
    return lines;
  }

 private:
  static std::string offer(const std::string& word, std::string_view meaning,
                           const std::string& typed) {
    return word.starts_with(typed) ? fmt::format("{}\t{}\n", word, meaning) : "";
  }

  static std::string values_of(const OptionDescription* option, const std::string& prefix,
                               const std::string& typed) {
    if (option == nullptr) return "words\n";
    std::string lines =
        option->form == kFileForm || option->form == kSpecForm ? "files\n" : "words\n";
    for (const std::string& choice : option->choices) lines += offer(prefix + choice, "", typed);
    if (option->form != kSpecForm) return lines;
    for (const std::filesystem::path& spec : shipped_specs())
      lines += offer(prefix + spec.stem().string(), "A shipped spec", typed);
    return lines;
  }

  const OptionDescription* find_option(const std::string& name) const {
    const auto found =
        std::ranges::find_if(command_->options, [&](const OptionDescription& option) {
          return std::ranges::count(option.names, name) != 0;
        });
    return found != command_->options.end() ? &*found : nullptr;
  }

  const OptionDescription* positional() const {
    const auto& all = command_->positionals;
    return positionals_given_ < all.size() ? &all[positionals_given_] : nullptr;
  }

  const CommandDescription* command_;
  const OptionDescription* open_option_ = nullptr;  // which the next word may be a value of
  bool has_value_ = false;
  std::size_t positionals_given_ = 0;
};

}  // namespace

std::string complete_words(std::span<const std::string> words) {
  const CommandDescription program = describe_program();
  NextWord next_word(program);
  if (words.empty()) return next_word.offers_for("");
  for (const std::string& word : words.first(words.size() - 1)) next_word.pass(word);
  return next_word.offers_for(words.back());
}

}  // namespace tunewright::inline cli
