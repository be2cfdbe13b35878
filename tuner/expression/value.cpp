#include "tuner/expression/value.h"

#include <array>
#include <charconv>

namespace tunewright {

Value to_value(Scalar value) {
  using enum Scalar::Kind;
  switch (value.kind()) {
    case flag: return value.holds();
    case integer: return value.integer();
    case real: return value.real();
    case name: return value.text();
    case not_a_number:
      throw ExpressionError("'" + std::string(value.text()) + "' is a name, not a number");
    case not_whole: throw ExpressionError(to_text(value.real()) + " is not a whole number");
    default: throw ExpressionError(value.text());
  }
}

bool is_name(const Value& value) { return std::holds_alternative<std::string>(value); }

bool is_true(const Value& value) { return to_scalar(value).holds(); }

double to_double(const Value& value) {
  if (const auto* real = std::get_if<double>(&value)) return *real;
  return static_cast<double>(to_integer(value));
}

std::int64_t to_integer(const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return *integer;
  return std::get<std::int64_t>(to_value(scalar::whole(to_scalar(value))));
}

std::string to_text(const Value& value) {
  if (const auto* name = std::get_if<std::string>(&value)) return *name;
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return std::to_string(*integer);
  std::array<char, 32> digits{};
  std::string text(digits.data(),
                   std::to_chars(digits.begin(), digits.end(), std::get<double>(value)).ptr);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string to_text(const NamedValues& values) {
  std::string text;
  for (const auto& [name, value] : values) {
    if (!text.empty()) text += ' ';
    text += name + "=" + to_text(value);
  }
  return text;
}

const Value* find_value(const NamedValues& values, std::string_view name) {
  for (const auto& [candidate, value] : values) {
    if (candidate == name) return &value;
  }
  return nullptr;
}

}  // namespace tunewright
