#include "tuner/support/number_text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

namespace tunewright::inline support {
namespace {

template <class Number>
bool spells(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size();
}

// Only between thousands, since `16_16` is more likely the name of a tile.
std::string without_underscores(std::string_view text) {
  std::string plain(text);
  for (std::size_t at = plain.find('_', 1); at != std::string::npos; at = plain.find('_', at)) {
    if (std::min(plain.find_first_not_of("0123456789", at + 1), plain.size()) != at + 4) break;
    plain.erase(at, 1);
  }
  return plain;
}

}  // namespace

std::optional<Value> parse_number(std::string_view text) {
  constexpr std::size_t kLongestNumber = 400;
  if (text.size() > kLongestNumber) return std::nullopt;
  const std::string plain = without_underscores(text.substr(text.starts_with('+') ? 1 : 0));
  if (std::int64_t integer = 0; spells(plain, integer)) return integer;
  if (double real = 0; spells(plain, real) && std::isfinite(real)) return real;
  return std::nullopt;
}

}  // namespace tunewright::inline support
