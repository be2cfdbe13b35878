#include "tuner/draft/polynomial.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tunewright::draft {
namespace {

class PolynomialReader {
 public:
  PolynomialReader(TokenSpan tokens, const Operation& apply, int depth)
      : tokens_(tokens), apply_(apply), depth_(depth) {}

  Polynomial read() {
    constexpr int kMostLevels = 32;
    if (depth_ > kMostLevels) return unknown();
    Polynomial value = sum();
    if (take("<<")) {
      value = value * power_of_two();
    } else if (take(">")) {
      value = take(">") ? apply_("/", value, power_of_two()) : unknown();
    }
    return next_ == tokens_.size() ? value : unknown();
  }

 private:
  static Polynomial unknown() { return Polynomial::atom(Polynomial::kUnknown); }

  Polynomial part(TokenSpan tokens) const {
    return PolynomialReader(tokens, apply_, depth_ + 1).read();
  }

  bool take(std::string_view sign) {
    if (token_at(tokens_, next_) != sign) return false;
    ++next_;
    return true;
  }

  TokenSpan take_brackets() {
    const TokenSpan content = inside(tokens_, next_);
    next_ += content.size() + 2;
    return content;
  }

  Polynomial power_of_two() {
    const std::optional<std::int64_t> bits = sum().number();
    return bits && *bits >= 0 && *bits < 32 ? std::int64_t{1} << *bits : unknown();
  }

  Polynomial sum() {
    Polynomial value = token_at(tokens_, next_) == "-" ? 0 : product();
    while (is_one_of(token_at(tokens_, next_), {"+", "-"})) {
      const int sign = tokens_[next_++] == "+" ? 1 : -1;
      value = value + product() * sign;
    }
    return value;
  }

  Polynomial product() {
    Polynomial value = factor();
    while (is_one_of(token_at(tokens_, next_), {"*", "/", "%"})) {
      const std::string& sign = tokens_[next_++];
      const Polynomial right = factor();
      value = sign == "*" ? value * right : apply_(sign, value, right);
    }
    return value;
  }

  Polynomial factor() {
    if (next_ >= tokens_.size()) return unknown();
    if (tokens_[next_] == "(") return part(take_brackets());
    if (const auto number = integer_in(tokens_.subspan(next_++, 1))) return *number;
    const std::string& name = tokens_[next_ - 1];
    if (!is_word(name)) return unknown();
    if (token_at(tokens_, next_) == "[") {
      take_brackets();
      return Polynomial::atom(name + "[]");
    }
    if (token_at(tokens_, next_) != "(") return Polynomial::atom(name);
    const std::vector<TokenSpan> arguments = split_at_commas(take_brackets(), Angles::compare);
    if (!is_one_of(name, {"min", "clamp"}) || arguments.size() < 2) return unknown();
    return apply_("min", part(arguments.front()), part(arguments.back()));
  }

  TokenSpan tokens_;
  const Operation& apply_;
  int depth_;
  std::size_t next_ = 0;
};

}  // namespace

Polynomial::Polynomial(std::int64_t number) { add({}, number); }

Polynomial Polynomial::atom(std::string_view text) {
  Polynomial value;
  value.add({std::string(text)}, 1);
  return value;
}

void Polynomial::add(const Factors& factors, std::int64_t times) {
  terms_[factors] += times;
  if (terms_[factors] == 0) terms_.erase(factors);
}

Polynomial operator+(Polynomial a, const Polynomial& b) {
  for (const auto& [factors, times] : b.terms_) a.add(factors, times);
  return a;
}

Polynomial operator*(const Polynomial& a, const Polynomial& b) {
  constexpr std::size_t kMostTerms = 100, kMostFactors = 12;
  Polynomial product;
  for (const auto& [left, left_times] : a.terms_) {
    for (const auto& [right, right_times] : b.terms_) {
      Polynomial::Factors factors = left;
      factors.insert(right.begin(), right.end());
      if (product.terms_.size() > kMostTerms || factors.size() > kMostFactors ||
          std::abs(static_cast<double>(left_times) * static_cast<double>(right_times)) > 0x1p40)
        return Polynomial::atom(Polynomial::kUnknown);
      product.add(factors, left_times * right_times);
    }
  }
  return product;
}

std::set<std::string> Polynomial::atoms() const {
  std::set<std::string> all;
  for (const auto& [factors, times] : terms_) all.insert(factors.begin(), factors.end());
  return all;
}

std::optional<std::int64_t> Polynomial::number() const {
  if (!atoms().empty()) return std::nullopt;
  return terms_.empty() ? 0 : terms_.begin()->second;
}

Polynomial Polynomial::factor_of(const std::string& atom) const {
  Polynomial factor;
  for (const auto& [factors, times] : terms_) {
    if (!factors.contains(atom)) continue;
    Factors others = factors;
    others.erase(others.find(atom));
    factor.add(others, times);
  }
  return factor;
}

bool Polynomial::includes(const Polynomial& part) const {
  return std::ranges::all_of(part.terms_, [&](const auto& term) {
    const auto found = terms_.find(term.first);
    return term.first.empty() || (found != terms_.end() && found->second == term.second);
  });
}

Polynomial Polynomial::replaced(
    const std::function<Polynomial(const std::string&)>& value_of) const {
  Polynomial sum;
  for (const auto& [factors, times] : terms_) {
    Polynomial product = times;
    for (const std::string& factor : factors) product = product * value_of(factor);
    sum = sum + product;
  }
  return sum;
}

Polynomial Polynomial::covering(const Polynomial& a, const Polynomial& b) {
  Polynomial cover;
  for (const Polynomial* side : {&a, &b}) {
    for (const auto& [factors, times] : side->terms_) {
      if (times > 0) cover.terms_[factors] = std::max(cover.terms_[factors], times);
    }
  }
  return cover;
}

std::string Polynomial::text() const {
  std::vector<std::pair<Factors, std::int64_t>> ordered(terms_.begin(), terms_.end());
  std::ranges::stable_sort(ordered, std::greater(),
                           [](const auto& term) { return term.first.size(); });
  std::string text;
  for (const auto& [factors, times] : ordered) {
    Tokens parts(factors.begin(), factors.end());
    if (std::abs(times) != 1 || parts.empty())
      parts.insert(parts.begin(), std::to_string(std::abs(times)));
    text += text.empty() ? (times < 0 ? "-" : "") : (times < 0 ? " - " : " + ");
    text += fmt::format("{}", fmt::join(parts, " * "));
  }
  return text.empty() ? "0" : text;
}

std::string Polynomial::operand_text() const {
  const std::string plain = text();
  return plain.find(' ') == std::string::npos ? plain : fmt::format("({})", plain);
}

Polynomial read_polynomial(TokenSpan expression, const Operation& apply) {
  return PolynomialReader(expression, apply, 0).read();
}

}  // namespace tunewright::draft
