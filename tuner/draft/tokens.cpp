#include "tuner/draft/tokens.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>

namespace tunewright::draft {
namespace {

bool is_word_letter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

std::size_t token_length(std::string_view text) {
  if (text[0] == '"' || text[0] == '\'') {
    std::size_t i = 1;
    while (i < text.size() && text[i] != text[0]) i += text[i] == '\\' ? 2 : 1;
    return std::min(i + 1, text.size());
  }
  if (is_word_letter(text[0])) {
    const bool is_number = !is_word(text);
    const auto continues = [&](char c) {
      return is_word_letter(c) || (is_number && (c == '.' || c == '\''));
    };
    return std::ranges::find_if_not(text, continues) - text.begin();
  }
  // Not `>>`, which closes two template lists as often as it shifts.
  return is_one_of(text.substr(0, 2), {"::", "->", "++", "--", "<<", "<=", ">=", "==", "!=", "&&",
                                       "||", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="})
             ? 2
             : 1;
}

bool opens(std::string_view token) { return is_one_of(token, {"(", "[", "{"}); }
bool closes(std::string_view token) { return is_one_of(token, {")", "]", "}"}); }

}  // namespace

Tokens tokenize_line(std::string_view line) {
  Tokens tokens;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (std::isgraph(static_cast<unsigned char>(line[i])) != 0)
      i += tokens.emplace_back(line.substr(i, token_length(line.substr(i)))).size() - 1;
  }
  return tokens;
}

bool is_word(std::string_view token) {
  return !token.empty() && is_word_letter(token[0]) &&
         std::isdigit(static_cast<unsigned char>(token[0])) == 0;
}

bool is_one_of(std::string_view token, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, token) != choices.end();
}

bool holds(TokenSpan tokens, std::string_view token) {
  return std::ranges::find(tokens, token) != tokens.end();
}

std::string_view token_at(TokenSpan tokens, std::size_t i) {
  return i < tokens.size() ? std::string_view(tokens[i]) : std::string_view();
}

PlainDeclarations plain_declarations(TokenSpan tokens) {
  const auto is_qualifier = [](std::string_view token) {
    return is_one_of(token, {"const", "volatile", "static", "restrict", "__restrict__",
                             "__shared__", "__local", "__global"});
  };
  PlainDeclarations found;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!is_word(tokens[i]) || is_qualifier(tokens[i]) ||
        is_one_of(tokens[i],
                  {"return", "else", "do", "new", "sizeof", "throw", "and", "or", "not"}))
      continue;
    // Anywhere else, `a * b;` is a product.
    std::size_t start = i;
    while (is_qualifier(token_at(tokens, start - 1))) --start;
    const bool starts_statement = is_one_of(token_at(tokens, start - 1), {";", "{", "}"});
    std::size_t name = i + 1;
    while (is_qualifier(token_at(tokens, name)) ||
           (starts_statement && is_one_of(token_at(tokens, name), {"*", "&"})))
      ++name;
    const std::string_view next = token_at(tokens, name + 1);
    // `{a * b, c}` and `{a * b[0]}` are lists of values.
    const bool is_indirect = holds(tokens.subspan(i, name - i), "*") || tokens[name - 1] == "&";
    const bool ends_name =
        is_one_of(next, {"=", ";"}) || (!is_indirect && is_one_of(next, {"[", "{", ","}));
    if (!is_word(token_at(tokens, name)) || !ends_name) continue;
    found.types.push_back(tokens[i]);
    found.names.push_back(tokens[name]);
  }
  return found;
}

std::optional<std::int64_t> integer_in(TokenSpan tokens) {
  if (tokens.size() == 3 && tokens[0] == "(") tokens = inside(tokens, 0);
  if (tokens.size() != 1) return std::nullopt;
  if (tokens[0] == "true" || tokens[0] == "false") return tokens[0] == "true" ? 1 : 0;
  std::string digits = tokens[0];
  std::erase(digits, '\'');
  char* end = nullptr;
  const std::int64_t value = std::strtoll(digits.c_str(), &end, 0);
  const bool is_whole = end != digits.c_str() &&
                        std::string_view(end).find_first_not_of("uUlL") == std::string_view::npos;
  return is_whole && value < std::int64_t{1} << 40 ? std::optional(value) : std::nullopt;
}

std::size_t closing(TokenSpan tokens, std::size_t open) {
  return token_at(tokens, open) == "<" ? find_outside(tokens, open + 1, {">"}, Angles::enclose)
                                       : find_outside(tokens, open + 1, {});
}

TokenSpan inside(TokenSpan tokens, std::size_t open) {
  if (open >= tokens.size()) return {};
  return tokens.subspan(open + 1, closing(tokens, open) - open - 1);
}

std::size_t find_outside(TokenSpan tokens, std::size_t first,
                         std::initializer_list<std::string_view> signs, Angles angles) {
  int depth = 0, angle_depth = 0;
  for (std::size_t i = first; i < tokens.size(); ++i) {
    const std::string& token = tokens[i];
    if (depth == 0 && (closes(token) || (angle_depth == 0 && is_one_of(token, signs)))) return i;
    if (opens(token)) ++depth;
    if (closes(token)) --depth;
    if (depth > 0 || angles == Angles::compare) continue;
    if (token == "<") ++angle_depth;
    if (token == ">" && angle_depth > 0) --angle_depth;
  }
  return tokens.size();
}

std::vector<TokenSpan> split_at_commas(TokenSpan tokens, Angles angles) {
  std::vector<TokenSpan> items;
  for (std::size_t first = 0; first < tokens.size();) {
    const std::size_t end = find_outside(tokens, first, {","}, angles);
    if (end > first) items.push_back(tokens.subspan(first, end - first));
    first = end + 1;
  }
  return items;
}

}  // namespace tunewright::draft
