#include "tuner/interchange/token_spans.h"

#include <algorithm>

namespace tunewright::inline interchange {

std::vector<Token> tokenize_nested(std::string_view text) {
  constexpr int kDeepestNesting = 100;
  constexpr std::size_t kMostTokens = 200'000;
  std::vector<Token> tokens = tokenize(text, kMostTokens);
  tokens.pop_back();
  int depth = 0;
  for (const Token& token : tokens) {
    depth = std::max(depth + depth_change(token), 0);
    if (depth > kDeepestNesting) {
      fail_at(token.offset, "the brackets are nested too deeply: the limit is " +
                                std::to_string(kDeepestNesting) + " levels");
    }
  }
  return tokens;
}

int depth_change(const Token& token) {
  if (token.text == "(" || token.text == "[") return 1;
  return token.text == ")" || token.text == "]" ? -1 : 0;
}

std::size_t find_outside(Tokens tokens, std::initializer_list<std::string_view> words) {
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (depth == 0 && std::ranges::count(words, tokens[i].text) != 0) return i;
    depth += depth_change(tokens[i]);
  }
  return tokens.size();
}

std::vector<Tokens> split_outside(Tokens tokens, std::string_view separator) {
  std::vector<Tokens> parts;
  while (!tokens.empty()) {
    const std::size_t end = find_outside(tokens, {separator});
    parts.push_back(tokens.first(end));
    tokens = tokens.subspan(std::min(end + 1, tokens.size()));
  }
  return parts;
}

Tokens bracketed(Tokens tokens) {
  const std::string_view closer = tokens[0].text == "(" ? ")" : "]";
  const std::size_t length = find_outside(tokens.subspan(1), {")", "]"});
  if (length + 1 == tokens.size() || tokens[length + 1].text != closer) {
    fail_at(tokens[0].offset, "this bracket is never closed");
  }
  return tokens.subspan(1, length);
}

}  // namespace tunewright::inline interchange
