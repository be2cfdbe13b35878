#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "tuner/expression/scalar.h"

namespace tunewright {

// What parameters, axes, attributes and expressions hold. A string is a name, such as `f16`.
using Value = std::variant<bool, std::int64_t, double, std::string>;

// A configuration or a workload as users see it, in the order of the spec.
using NamedValues = std::vector<std::pair<std::string, Value>>;

class ExpressionError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A name stays in `value`.
inline Scalar to_scalar(const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return Scalar::of(*integer);
  if (const auto* flag = std::get_if<bool>(&value)) return Scalar::of(*flag);
  if (const auto* real = std::get_if<double>(&value)) return Scalar::of(*real);
  return Scalar::of(std::get<std::string>(value).c_str());
}

// Throws for an error.
Value to_value(Scalar value);

bool is_name(const Value& value);
bool is_true(const Value& value);

// Throws for a name.
double to_double(const Value& value);

// Accepts whole floats, since `n / 2` is one. Throws for anything else that is no integer.
std::int64_t to_integer(const Value& value);

// Text that reads back as the same value, in an expression and in C++.
std::string to_text(const Value& value);

// "block=256 items=4"
std::string to_text(const NamedValues& values);

const Value* find_value(const NamedValues& values, std::string_view name);

inline std::vector<Value> values_of(const NamedValues& named) {
  std::vector<Value> values;
  values.reserve(named.size());
  for (const auto& [name, value] : named) values.push_back(value);
  return values;
}

}  // namespace tunewright
