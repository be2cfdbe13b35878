#pragma once

#include <json/value.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tuner/expression/value.h"
#include "tuner/support/errors.h"

namespace tunewright::inline support {

// On one line, with sorted keys: equal values give equal text.
std::string compact_json(const Json::Value& json);
std::string indented_json(const Json::Value& json);

class JsonError : public InputError {
 public:
  JsonError(std::size_t on_line, const std::string& cause)
      : InputError("malformed JSON: " + cause), line(on_line) {}

  std::size_t line;
};

// Takes a bare NaN or Infinity, as Python and Google Benchmark write them. Throws JsonError.
Json::Value parse_json(std::string_view text);

Json::Value to_json(const Value& value);
Json::Value to_json(const NamedValues& values);
Value value_from_json(const Json::Value& json);
NamedValues named_values_from_json(const Json::Value& json);

template <class T>
Json::Value or_null(const std::optional<T>& value) {
  if (!value) return {};
  if constexpr (std::is_constructible_v<Json::Value, T>) {
    return *value;
  } else {
    return to_json(*value);
  }
}

template <class Range>
Json::Value json_array(const Range& items) {
  Json::Value array(Json::arrayValue);
  for (const auto& item : items) {
    if constexpr (std::is_constructible_v<Json::Value, decltype(item)>) {
      array.append(item);
    } else {
      array.append(to_json(item));
    }
  }
  return array;
}

template <class T>
std::vector<T> vector_from_json(const Json::Value& array) {
  std::vector<T> items;
  for (const Json::Value& item : array) items.push_back(item.as<T>());
  return items;
}

}  // namespace tunewright::inline support
