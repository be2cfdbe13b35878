#include "tuner/draft/undefined_macros.h"

#include <algorithm>
#include <cctype>

#include "tuner/draft/name_hints.h"
#include "tuner/spec/scope.h"

namespace tunewright::draft {
namespace {

bool comes_before_value(std::string_view word) {
  return is_one_of(word, {"return", "else", "case", "and", "or", "not"});
}

bool is_in_capitals(std::string_view name) {
  return std::ranges::none_of(name, [](unsigned char c) { return std::islower(c) != 0; });
}

// A lone `width` or `n` is more likely declared in a way that was not understood.
bool looks_like_macro(std::string_view name) {
  if (is_in_capitals(name)) return true;
  const Hint hint = hint_of(name);
  if (hint == Hint::none || name.ends_with("_t")) return false;
  return hint != Hint::size || name.find('_') != std::string_view::npos;
}

std::set<std::string_view> names_of_types(TokenSpan tokens) {
  std::set<std::string_view> types{"auto", "const"};
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    if (is_one_of(tokens[i - 1], {"class", "struct", "typename", "using", "const"}) ||
        built_in_element(tokens[i]))
      types.insert(tokens[i]);
  }
  return types;
}

// The values of an enum, or the names of a structured binding.
TokenSpan names_listed_at(TokenSpan tokens, std::size_t i) {
  if (tokens[i] == "enum") return inside(tokens, find_outside(tokens, i, {"{", ";"}));
  return tokens[i] == "[" && is_one_of(token_at(tokens, i - 1), {"auto", "&", "&&"})
             ? inside(tokens, i)
             : TokenSpan();
}

// Whether the name at `i` is declared here, or used as no number could be.
bool is_no_number(TokenSpan tokens, std::size_t i, const std::set<std::string_view>& types) {
  const std::string_view before = token_at(tokens, i - 1), after = token_at(tokens, i + 1);
  if (is_word(after) || (is_word(before) && !comes_before_value(before))) return true;
  if (is_one_of(before, {".", "->", "::"})) return true;
  if (is_one_of(after, {"=", "(", "[", "{", ".", "->", "::", "++", "+="})) return true;
  // As in `vector<T>& tiles`, which could be a comparison only of a macro in capitals.
  const std::string_view type = is_one_of(before, {"*", "&"}) ? token_at(tokens, i - 2) : before;
  return types.contains(type) ||
         (type == ">" && !is_in_capitals(tokens[i]) && is_one_of(after, {",", ")", ";"}));
}

}  // namespace

bool is_not_for_tuning(std::string_view macro) {
  const auto starts_it = [&](std::string_view start) { return macro.starts_with(start); };
  const std::initializer_list<std::string_view> starts{
      "_",   "M_",  "FLT_",  "DBL_",    "HUGE_", "CLK_",  "CL_", "CUDA",
      "CU_", "CUB", "CCCL_", "THRUST_", "EXIT_", "CLOCK", "FP_", "SEEK_"};
  const bool is_of_cuda =
      macro.starts_with("cuda") ||
      (macro.starts_with("cu") && macro.size() > 2 && std::isupper(macro[2]) != 0);
  return std::ranges::any_of(starts, starts_it) || is_of_cuda || macro.ends_with("_MAX") ||
         macro.ends_with("_MIN") ||
         is_one_of(macro, {"NULL", "EOF", "NAN", "INFINITY", "MAXFLOAT", "CHAR_BIT", "blockDim",
                           "blockIdx", "threadIdx", "local", "thread_local", "vector"}) ||
         has_word(macro, {"version", "debug", "ndebug", "verbose", "trace", "assert"});
}

bool is_macro_for_type(const std::string& type, const Declarations& source) {
  return is_identifier(type) && !source.definitions.contains(type) && type != "FILE" &&
         (is_in_capitals(type) || is_one_of(type, {"real", "dtype"}));
}

Tokens undefined_macros(const Preprocessed& text) {
  const TokenSpan tokens = text.tokens;
  const std::set<std::string_view> types = names_of_types(tokens);
  std::set<std::string_view> settled;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (is_word(tokens[i]) && is_no_number(tokens, i, types)) settled.insert(tokens[i]);
    for (const TokenSpan item : split_at_commas(names_listed_at(tokens, i), Angles::compare))
      settled.insert(item[0]);
  }
  Tokens names;
  const auto consider = [&](const std::string& name, bool is_surely_macro) {
    if (text.fixed.contains(name) || text.guarded.contains(name) || is_not_for_tuning(name)) return;

    if ((is_surely_macro || looks_like_macro(name)) && settled.insert(name).second)
      names.push_back(name);
  };
  for (const std::string& token : tokens) {
    if (is_word(token)) consider(token, text.asked_for.contains(token));
  }
  for (const auto& [name, numbers] : text.tested) consider(name, true);
  return names;
}

}  // namespace tunewright::draft
