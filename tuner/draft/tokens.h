// Preprocessed C-like text as words and signs. None of this refuses anything.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tunewright::draft {

using Tokens = std::vector<std::string>;
using TokenSpan = std::span<const std::string>;

Tokens tokenize_line(std::string_view line);

bool is_word(std::string_view token);
bool is_one_of(std::string_view token, std::initializer_list<std::string_view> choices);
bool holds(TokenSpan tokens, std::string_view token);

// Empty outside the range, so that neighbours can be looked at without a check.
std::string_view token_at(TokenSpan tokens, std::size_t i);

// The variables that statements like `type* name;` or `type name[4] = ...` declare.
struct PlainDeclarations {
  Tokens types, names;
};
PlainDeclarations plain_declarations(TokenSpan tokens);

// Of an integer literal, `true` or `false`, which may stand in parentheses.
std::optional<std::int64_t> integer_in(TokenSpan tokens);

// The position of the bracket that closes the (, [, { or < at `open`; or else the size.
std::size_t closing(TokenSpan tokens, std::size_t open);
TokenSpan inside(TokenSpan tokens, std::size_t open);

// The position of the first of `signs` from `first` on that is in no brackets, or of a bracket that
// closes an earlier one; or else the size. In a type, < and > are brackets too.
enum class Angles { compare, enclose };
std::size_t find_outside(TokenSpan tokens, std::size_t first,
                         std::initializer_list<std::string_view> signs,
                         Angles angles = Angles::compare);
std::vector<TokenSpan> split_at_commas(TokenSpan tokens, Angles angles);

}  // namespace tunewright::draft
