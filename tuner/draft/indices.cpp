#include "tuner/draft/indices.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <ranges>

#include "tuner/expression/expression.h"

namespace tunewright::draft {
namespace {

// Each name is this times its prime, so that dividing it by a warp or a vector leaves no remainder.
constexpr std::int64_t kScale = 32;

std::vector<std::int64_t> primes_from(std::int64_t first, std::size_t count) {
  std::vector<std::int64_t> primes;
  for (std::int64_t n = first; primes.size() < count; ++n) {
    if (std::ranges::none_of(std::views::iota(std::int64_t{2}, n),
                             [n](std::int64_t d) { return n % d == 0; }))
      primes.push_back(n);
  }
  return primes;
}

std::string as_product(std::int64_t value, const Tokens& names,
                       const std::vector<std::int64_t>& primes) {
  Tokens factors;
  std::int64_t divisor = 1;
  for (std::size_t i = 0; i < names.size(); ++i) {
    for (; value > 0 && value % primes[i] == 0 && factors.size() < 8;
         value /= primes[i], divisor *= kScale)
      factors.push_back(names[i]);
  }
  const std::int64_t common = std::gcd(value, divisor);
  if (value != common || factors.empty())
    factors.insert(factors.begin(), std::to_string(value / common));
  return fmt::format("{}{}", fmt::join(factors, " * "),
                     divisor == common ? "" : fmt::format(" // {}", divisor / common));
}

}  // namespace

Indices::Indices(Tokens words, const std::map<std::string, Tokens>& constants)
    : tokens(std::move(words)), constants_(constants) {
  const TokenSpan all = tokens;
  for (std::size_t i = 1; i < all.size(); ++i) {
    const std::size_t end = find_outside(all, i + 1, {";", ",", "&&", "||", "?", ":"});
    const Place right{all.subspan(i + 1, end - i - 1), i};
    if (all[i] == "=" && is_word(all[i - 1]) && token_at(all, i - 2) != ".")
      assignments.emplace_back(all[i - 1], right);
    if (!is_one_of(all[i], {"<", "<=", ">="})) continue;
    std::size_t first = i;
    for (int depth = 0;
         first > 0 &&
         (depth > 0 || !is_one_of(all[first - 1], {"(", "[", ";", ",", "&&", "||", "?", ":", "="}));
         --first)
      depth += is_one_of(all[first - 1], {")", "]"})   ? 1
               : is_one_of(all[first - 1], {"(", "["}) ? -1
                                                       : 0;
    // `i >= n` is taken for the test that ends the thread.
    if (integer_in(right.text) != 0)
      tests.push_back({{all.subspan(first, i - first), i}, right, all[i] == "<="});
  }
}

std::int64_t Indices::value(const Place& place, const Numbers& numbers, bool at_most,
                            int depth) const {
  const auto& [text, at] = place;
  if (depth > 12) throw ExpressionError("too deep");
  for (const Test& test : std::views::reverse(tests)) {
    if (!at_most || test.value.at >= at || !std::ranges::equal(test.value.text, text)) continue;
    // A limit that depends on the thread, as in `row < top + tile`, is not the whole story.
    Numbers sizes = numbers;
    std::erase_if(sizes,
                  [](const auto& named) { return named.first.find("Idx.") != std::string::npos; });
    try {
      return value(test.limit, sizes, true, depth + 4) - (test.includes_limit ? 0 : 1);
    } catch (const ExpressionError&) {
      continue;
    }
  }
  if (text.size() == 1 && is_word(text[0]))
    return value_of_name(text[0], at, numbers, at_most, depth + 1);
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (const auto number = integer_in(text.subspan(i, 1))) {
      plain += fmt::format("({})", *number);
    } else if (is_word(text[i]) && !is_one_of(text[i], {"min", "max"})) {
      plain += fmt::format("({})", value({text.subspan(i, 1), at}, numbers, at_most, depth));
    } else if (text[i] == "(" && !is_word(token_at(text, i - 1))) {
      plain += fmt::format("({})", value({inside(text, i), at}, numbers, at_most, depth + 1));
      i = closing(text, i);
    } else {
      plain += text[i] == "/" ? "//" : text[i];
    }
  }
  return Expression(plain, [](const std::string& name) -> Node { throw ExpressionError(name); })
      .integer({});
}

std::int64_t Indices::value_of_name(const std::string& name, std::size_t at, const Numbers& numbers,
                                    bool at_most, int depth) const {
  if (at_most && numbers.contains(name)) return numbers.at(name);
  for (const auto& [assigned, place] : std::views::reverse(assignments)) {
    if (assigned != name || place.at >= at) continue;
    for (std::size_t i = place.at; at_most && i < at; ++i) {
      if (tokens[i] == name &&
          (tokens[i - 1] == "++" || is_one_of(token_at(tokens, i + 1), {"++", "+=", "*="})))
        throw ExpressionError("it grows without a known limit");
    }
    return value(place, numbers, at_most, depth);
  }
  if (numbers.contains(name)) return numbers.at(name);
  if (constants_.contains(name)) return value({constants_.at(name)}, numbers, false, depth);
  throw ExpressionError("it is not known");
}

// Another set of primes must give the same text, or the factors were there by chance.
std::optional<std::string> Indices::formula(
    const std::function<std::int64_t(Numbers&)>& compute) const try {
  const std::array primes{primes_from(67, names.size()), primes_from(401, names.size())};
  std::array<std::int64_t, 2> results{};
  for (std::size_t set = 0; set < primes.size(); ++set) {
    Numbers numbers{{"warpSize", 32}};
    for (std::size_t i = 0; i < names.size(); ++i) numbers[names[i]] = kScale * primes[set][i];
    results[set] = compute(numbers);
  }
  for (const int added : {0, -1, -2, 1, 2, 3, 4, 6, 8, 16}) {
    const std::string text = as_product(results[0] - added, names, primes[0]);
    if (results[0] <= std::max(added, 0) ||
        text != as_product(results[1] - added, names, primes[1]))
      continue;
    return added <= 0 ? text : fmt::format("{} + {}", text, added);
  }
  return std::nullopt;
} catch (const ExpressionError&) {
  return std::nullopt;
}

}  // namespace tunewright::draft
