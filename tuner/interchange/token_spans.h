// Finding one's way in bracketed source without parsing it.
#pragma once

#include <span>

#include "tuner/expression/lexer.h"

namespace tunewright::inline interchange {

using Tokens = std::span<const Token>;

// Without the `end` token. Throws ExpressionError where recursion into the brackets is unsafe.
std::vector<Token> tokenize_nested(std::string_view text);

// 1 for an opening bracket, -1 for a closing one.
int depth_change(const Token& token);

// The position of the first of `words` outside all brackets, or the size.
std::size_t find_outside(Tokens tokens, std::initializer_list<std::string_view> words);
std::vector<Tokens> split_outside(Tokens tokens, std::string_view separator);

// What stands between the bracket at the front and its partner. Throws ExpressionError.
Tokens bracketed(Tokens tokens);

}  // namespace tunewright::inline interchange
