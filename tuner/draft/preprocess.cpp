#include "tuner/draft/preprocess.h"

#include <algorithm>
#include <utility>

#include "tuner/support/errors.h"
#include "tuner/support/files.h"

namespace tunewright::draft {
namespace {

class Preprocessor {
 public:
  Preprocessed run(const fs::path& file) {
    source_ = file;
    read(file);
    return std::move(result_);
  }

 private:
  struct Definition {
    std::optional<Tokens> parameters;
    Tokens body;
  };

  struct Condition {
    bool active;
    bool settled;                                 // an earlier branch is known to be the one
    std::string guard;                            // the macro of an #ifndef
    std::optional<std::size_t> alternative_from;  // where the tokens of a later branch start
  };

  bool active() const { return conditions_.empty() || conditions_.back().active; }

  bool is_defined(const std::string& name) const {
    return macros_.contains(name) || result_.fixed.contains(name) ||
           result_.guarded.contains(name) ||
           is_one_of(name, {"__CUDACC__", "__CUDA_ARCH__", "__cplusplus", "__GNUC__", "__linux__"});
  }

  void read(const fs::path& file) {
    read_.insert(fs::weakly_canonical(file));
    Tokens text;  // the arguments of a macro may span lines
    for (const Tokens& line : tokenize_lines(read_file(file))) {
      if (token_at(line, 0) == "#") {
        expand(std::exchange(text, {}));
        if (line.size() > 1) obey(line[1], TokenSpan(line).subspan(2), file);
      } else if (active()) {
        text.insert(text.end(), line.begin(), line.end());
      }
    }
    expand(text);
  }

  void obey(const std::string& directive, TokenSpan words, const fs::path& file) {
    if (is_one_of(directive, {"if", "ifdef", "ifndef"})) {
      conditions_.push_back({false, !active()});
      enter_branch(directive, words);
    } else if (is_one_of(directive, {"elif", "else", "endif"}) && !conditions_.empty()) {
      const bool had_branch = leave_branch();
      if (directive == "endif") return conditions_.pop_back();
      enter_branch(directive, words);
      if (had_branch) conditions_.back().alternative_from = result_.tokens.size();
    } else if (!active() || words.empty()) {
      return;
    } else if (directive == "define") {
      define(words[0], words.subspan(1));
    } else if (directive == "undef") {
      macros_.erase(words[0]);
    } else if (directive == "include" && words[0].size() > 2 && words[0][0] == '"') {
      include(words[0].substr(1, words[0].size() - 2), file);
    } else if (directive == "pragma" && words[0] == "unroll" && words.size() > 1) {
      mention(words.subspan(1));
    }
  }

  // Keeps the words of a directive where they stood, as a statement that does nothing.
  void mention(TokenSpan words) {
    if (depth_ == 0) return;
    result_.tokens.emplace_back("(");
    expand(words);
    result_.tokens.insert(result_.tokens.end(), {")", ";"});
  }

  void enter_branch(const std::string& directive, TokenSpan words) {
    Condition& condition = conditions_.back();
    condition.guard.clear();
    const std::optional<bool> known = condition.settled ? false : decide(directive, words);
    condition.active = known.value_or(true);
    condition.settled |= known.value_or(false);
  }

  // Two versions of a signature or of a loop's head would open one brace too many.
  bool leave_branch() {
    Condition& condition = conditions_.back();
    if (const auto first = std::exchange(condition.alternative_from, std::nullopt)) {
      const TokenSpan branch = TokenSpan(result_.tokens).subspan(*first);
      if (const auto opened = std::ranges::count(branch, "{") - std::ranges::count(branch, "}")) {
        depth_ -= opened;
        result_.tokens.resize(*first);
      }
    }
    return condition.active;
  }

  std::optional<bool> decide(const std::string& directive, TokenSpan words) {
    if (directive == "else") return true;
    if (const auto number = integer_in(words)) return *number != 0;
    Tokens names;
    std::ranges::copy_if(words, std::back_inserter(names), is_word);
    if (names.size() == 1 && result_.fixed.contains(names[0]) && words.size() == 1)
      return result_.fixed[names[0]] != 0;
    if (directive.ends_with("def") || (names.size() == 2 && names[0] == "defined")) {
      if (names.empty()) return false;
      const bool negated = directive == "ifndef" || words[0] == "!";
      if (negated) conditions_.back().guard = names.back();
      if (!is_defined(names.back())) result_.asked_for.insert(names.back());
      return is_defined(names.back()) != negated;
    }
    note_tests(words);
    return std::nullopt;
  }

  void note_tests(TokenSpan words) {
    for (std::size_t i = 0; i < words.size(); ++i) {
      const std::string& name = words[i];
      if (!is_word(name)) continue;
      if (name == "defined" || token_at(words, i + 1) == "(") {
        i = token_at(words, i + 1) == "(" ? closing(words, i + 1) : i + 1;
        continue;
      }
      if (is_defined(name) && !result_.guarded.contains(name)) continue;
      std::set<std::int64_t>& numbers = result_.tested[name];
      if (i + 2 >= words.size() || words[i + 1] != "==") continue;
      if (const auto number = integer_in(words.subspan(i + 2, 1))) numbers.insert(*number);
    }
  }

  void define(const std::string& name, TokenSpan rest) {
    if (is_defined(name)) return;
    result_.asked_for.erase(name);
    if (const auto number = integer_in(rest)) {
      const bool is_guarded = !conditions_.empty() && conditions_.back().guard == name;
      (is_guarded ? result_.guarded : result_.fixed)[name] = *number;
      return;
    }
    Definition& definition = macros_[name];
    if (token_at(rest, 0) == kMacroParameters) {
      const TokenSpan list = inside(rest, 0);
      std::ranges::copy_if(list, std::back_inserter(definition.parameters.emplace()), is_word);
      rest = rest.subspan(std::min(list.size() + 2, rest.size()));
    }
    definition.body.assign(rest.begin(), rest.end());
  }

  // A project's headers are mostly named from its root, or from an `include` there.
  void include(const std::string& name, const fs::path& from) {
    const fs::path beside = fs::absolute(from).lexically_normal().parent_path();
    std::error_code unreadable;
    for (fs::path above = beside; above != above.root_path(); above = above.parent_path()) {
      for (const fs::path& folder : {above, above / "include"}) {
        if (!fs::is_regular_file(folder / name, unreadable)) continue;
        if (folder != beside) result_.include_dirs.insert(folder);
        if (read_.contains(fs::weakly_canonical(folder / name))) return;
        result_.tokens.emplace_back(kIncludeBegin);
        read(folder / name);
        result_.tokens.emplace_back(kIncludeEnd);
        return;
      }
    }
  }

  void expand(TokenSpan text) {
    constexpr std::size_t kMostSteps = 5'000'000, kMostLevels = 200;
    for (std::size_t i = 0; i < text.size(); ++i) {
      if (++steps_ > kMostSteps) throw InputError(source_.string() + " is too large to draft from");
      const auto macro = macros_.find(text[i]);
      if (macro == macros_.end() || holds(expanding_, text[i]) || expanding_.size() > kMostLevels ||
          (macro->second.parameters && token_at(text, i + 1) != "(")) {
        depth_ += text[i] == "{" ? 1 : text[i] == "}" ? -1 : 0;
        result_.tokens.push_back(text[i]);
        continue;
      }
      expanding_.push_back(text[i]);
      expand(
          filled_in(macro->second, macro->second.parameters ? inside(text, i + 1) : TokenSpan()));
      expanding_.pop_back();
      if (macro->second.parameters) i = closing(text, i + 1);
    }
  }

  static Tokens filled_in(const Definition& macro, TokenSpan list) {
    if (!macro.parameters) return macro.body;
    const std::vector<TokenSpan> arguments = split_at_commas(list, Angles::compare);
    Tokens text;
    for (const std::string& token : macro.body) {
      const std::size_t i = std::ranges::find(*macro.parameters, token) - macro.parameters->begin();
      const bool is_given = i < std::min(arguments.size(), macro.parameters->size());
      const TokenSpan value = is_given ? arguments[i] : TokenSpan(&token, 1);
      text.insert(text.end(), value.begin(), value.end());
    }
    return text;
  }

  fs::path source_;
  Preprocessed result_;
  std::map<std::string, Definition> macros_;
  std::vector<Condition> conditions_;
  std::set<fs::path> read_;
  Tokens expanding_;
  std::ptrdiff_t depth_ = 0;  // of braces
  std::size_t steps_ = 0;
};

}  // namespace

Preprocessed preprocess(const fs::path& file) { return Preprocessor().run(file); }

}  // namespace tunewright::draft
