#pragma once

#include <json/value.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tuner/expression/value.h"

namespace tunewright {

// On one line, with sorted keys: equal values give equal text.
std::string compact_json(const Json::Value& json);
std::string indented_json(const Json::Value& json);

// Throws InputError.
Json::Value parse_json(std::string_view text);

// Another program's file, which may be gzipped and hold a bare NaN or Infinity. Throws an
// InputError that names it.
Json::Value read_foreign_json(const std::filesystem::path& file);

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

}  // namespace tunewright
