#include "tuner/interchange/python_source.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "tuner/expression/expression.h"
#include "tuner/interchange/token_spans.h"

namespace tunewright::inline interchange {
namespace {

using List = std::vector<Value>;

std::string_view without_module(std::string_view name) {
  for (const std::string_view module : {"math.", "numpy.", "np."}) {
    if (name.starts_with(module)) return name.substr(module.size());
  }
  return name;
}

std::string literal_list(const List& values) {
  std::vector<std::string> items;
  for (const Value& value : values) items.push_back(Expression(value).text());
  return fmt::format("[{}]", fmt::join(items, ", "));
}

bool is_less(const Value& a, const Value& b) { return compare(Operator::less, a, b); }

class PythonReader {
 public:
  PythonReader(const std::string& text, const PythonNames& names)
      : tokens_(tokenize_nested(text)), names_(names) {}

  Tokens all() const { return tokens_; }

  List list(Tokens tokens) {
    if (tokens.empty() || tokens.back().text == "+") throw ExpressionError("a list is missing");
    spend(tokens.size());
    if (find_outside(tokens, {"for", ","}) < tokens.size()) return elements(tokens);
    List values;
    for (const Tokens part : split_outside(tokens, "+")) {
      const List more = term(part);
      spend(more.size());
      values.insert(values.end(), more.begin(), more.end());
    }
    return values;
  }

  std::string translate(Tokens tokens) {
    std::string text;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (i > 0 && tokens[i].offset > tokens[i - 1].offset + tokens[i - 1].text.size()) text += ' ';
      const bool applied = tokens[i].kind == Token::Kind::word && i + 1 < tokens.size() &&
                           depth_change(tokens[i + 1]) > 0;
      const Tokens whole =
          tokens.subspan(i, applied ? bracketed(tokens.subspan(i + 1)).size() + 3 : 1);
      const bool after_in = i > 0 && tokens[i - 1].text == "in";
      const std::string folded = !applied ? "" : after_in ? literal_list(term(whole)) : fold(whole);
      text += folded.empty() ? without_module(tokens[i].text) : folded;
      if (!folded.empty()) i += whole.size() - 1;
    }
    return text;
  }

 private:
  List term(Tokens tokens) {
    if (tokens.empty()) throw ExpressionError("a list is missing");
    const std::string name(without_module(tokens[0].text));
    if (tokens.size() == 1 && names_.lists.contains(name)) return names_.lists.at(name);
    const bool is_call =
        tokens.size() > 1 && tokens[0].kind == Token::Kind::word && tokens[1].text == "(";
    const Tokens group = tokens.subspan(is_call ? 1 : 0);
    if (depth_change(group[0]) <= 0) {
      fail_at(tokens[0].offset, "expected a list such as [1, 2], but found '" + name + "'");
    }
    const Tokens inside = bracketed(group);
    if (inside.size() + 2 < group.size()) {
      const Token& next = group[inside.size() + 2];
      fail_at(next.offset, fmt::format("only '+' may follow a list, not '{}'", next.text));
    }
    if (is_call) return call(name, inside);
    return name == "[" ? elements(inside) : list(inside);
  }

  List call(const std::string& name, Tokens arguments) {
    if (name == "range" || name == "arange") return range(elements(arguments));
    if (name != "list" && name != "tuple" && name != "set" && name != "sorted" &&
        name != "reversed") {
      throw ExpressionError("'" + name + "' is none of range, list, tuple, set, sorted and " +
                            "reversed; write the values out");
    }
    List values = list(arguments);
    if (name == "reversed") std::ranges::reverse(values);
    if (name == "sorted" || name == "set") std::ranges::stable_sort(values, is_less);
    if (name == "set") values.erase(std::ranges::unique(values).begin(), values.end());
    return values;
  }

  List range(const List& ends) {
    if (ends.empty() || ends.size() > 3) throw ExpressionError("range takes 1 to 3 arguments");
    const std::int64_t stop = to_integer(ends[ends.size() > 1 ? 1 : 0]);
    const std::int64_t step = ends.size() > 2 ? to_integer(ends[2]) : 1;
    if (step == 0) throw ExpressionError("the step of a range cannot be 0");
    List values;
    for (std::int64_t i = ends.size() > 1 ? to_integer(ends[0]) : 0;
         step > 0 ? i < stop : i > stop;) {
      spend(1);
      values.emplace_back(i);
      if (__builtin_add_overflow(i, step, &i)) break;
    }
    return values;
  }

  List elements(Tokens tokens) {
    List values;
    if (const std::size_t loop = find_outside(tokens, {"for"}); loop < tokens.size()) {
      comprehend(tokens.first(loop), tokens.subspan(loop), values);
    } else {
      for (const Tokens item : split_outside(tokens, ",")) values.push_back(scalar(item));
    }
    return values;
  }

  // Each clause is `for NAME in LIST` or `if CONDITION`.
  void comprehend(Tokens item, Tokens clauses, List& values) {
    constexpr std::size_t kMostLoops = 20;
    spend(clauses.size());
    while (!clauses.empty() && clauses[0].text == "if") {
      const Tokens condition = clauses.subspan(1, find_outside(clauses.subspan(1), {"for", "if"}));
      if (!is_true(scalar(condition))) return;
      clauses = clauses.subspan(condition.size() + 1);
    }
    if (clauses.empty()) return values.push_back(scalar(item));
    if (clauses.size() < 4 || clauses[2].text != "in" || loop_variables_.size() == kMostLoops) {
      fail_at(clauses[0].offset, "write a loop as `for NAME in LIST`, and nest at most 20");
    }
    const Tokens source = clauses.subspan(3, find_outside(clauses.subspan(3), {"for", "if"}));
    for (const Value& value : list(source)) {
      loop_variables_.emplace(loop_variables_.begin(), clauses[1].text, value);
      comprehend(item, clauses.subspan(source.size() + 3), values);
      loop_variables_.erase(loop_variables_.begin());
    }
  }

  Value scalar(Tokens tokens) {
    constexpr std::size_t kStepsToParse = 10;
    spend(kStepsToParse + tokens.size());
    const auto resolve = [&](const std::string& name) -> Node {
      if (const Value* value = find_value(loop_variables_, name)) return {.value = *value};
      throw ExpressionError("unknown name '" + name + "'");
    };
    return Expression(translate(tokens), resolve).evaluate({});
  }

  // `name[...]` or `name(...)`. Empty where our language means the same by it.
  std::string fold(Tokens tokens) {
    const std::string name(without_module(tokens[0].text));
    const Tokens inside = tokens.subspan(2, tokens.size() - 3);
    if (const auto found = names_.subscripts.find(name); found != names_.subscripts.end()) {
      const auto index = static_cast<std::size_t>(to_integer(scalar(inside)));
      if (index >= found->second.size()) fail_at(tokens[0].offset, name + " has no such item");
      return found->second[index];
    }
    const bool is_extreme = name == "min" || name == "max";
    if ((!is_extreme && name != "sum" && name != "len") || inside.empty() ||
        find_outside(inside, {","}) < inside.size()) {
      return "";
    }
    if (is_extreme && inside[0].text == "[" && bracketed(inside).size() + 2 == inside.size() &&
        find_outside(bracketed(inside), {","}) < inside.size() - 2) {
      return name + "(" + translate(bracketed(inside)) + ")";  // its items may be parameters
    }
    const List values = list(inside);
    if (name == "len") return std::to_string(values.size());
    if (values.empty()) fail_at(tokens[0].offset, "the list is empty");
    Value result =
        name == "min" ? std::ranges::min(values, is_less) : std::ranges::max(values, is_less);
    if (name == "sum") {
      result = std::int64_t{0};
      for (const Value& value : values) result = apply_binary(Operator::add, result, value);
    }
    const std::string text = Expression(result).text();
    return text.starts_with('-') ? "(" + text + ")" : text;
  }

  // A step is a value that is made, or a token that is read.
  void spend(std::size_t steps) {
    constexpr std::size_t kMostWork = 2'000'000;
    work_ += steps;
    if (work_ > kMostWork) {
      throw ExpressionError(
          fmt::format("it has too many values: the limit is {} steps", kMostWork));
    }
  }

  std::vector<Token> tokens_;
  const PythonNames& names_;
  NamedValues loop_variables_;  // the innermost first
  std::size_t work_ = 0;
};

}  // namespace

std::vector<Value> evaluate_python_list(const std::string& text) {
  const PythonNames none;
  PythonReader reader(text, none);
  return reader.list(reader.all());
}

std::string translate_python(const std::string& text, const PythonNames& names) {
  PythonReader reader(text, names);
  return reader.translate(reader.all());
}

}  // namespace tunewright::inline interchange
