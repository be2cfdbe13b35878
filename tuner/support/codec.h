// Structs as JSON arrays, for what only this build reads back: messages to workers and ranks, and
// the compile cache. A struct takes part by giving `fields(x)`, a tuple of references to its
// members.
#pragma once

#include <json/value.h>

#include <filesystem>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <variant>

#include "tuner/support/json.h"

namespace tunewright::inline support {
namespace codec {

template <class T>
concept Optional = std::is_same_v<T, std::optional<typename T::value_type>>;

template <class T>
concept Leaf = std::is_arithmetic_v<T> || std::is_same_v<T, std::string>;

template <class T>
concept Variant = requires(T& value) { value.valueless_by_exception(); };

template <class First, class Second>
auto fields(std::pair<First, Second>& x) {
  return std::tie(x.first, x.second);
}

template <class T>
concept Record = requires(T& record) { fields(record); };

template <class T>
Json::Value write(const T& value) {
  Json::Value json(Json::arrayValue);
  if constexpr (Leaf<T>) {
    json = value;
  } else if constexpr (std::is_enum_v<T>) {
    json = static_cast<int>(value);
  } else if constexpr (std::is_same_v<T, std::filesystem::path>) {
    json = value.string();
  } else if constexpr (Optional<T>) {
    json = value ? write(*value) : Json::Value();
  } else if constexpr (Variant<T>) {
    json.append(value.index());
    json.append(std::visit([](const auto& held) { return write(held); }, value));
  } else if constexpr (Record<T>) {
    std::apply([&](const auto&... field) { (json.append(write(field)), ...); },
               fields(const_cast<T&>(value)));
  } else {
    for (const auto& item : value) json.append(write(item));
  }
  return json;
}

template <class T>
void read(const Json::Value& json, T& value) {
  Json::ArrayIndex next = 0;
  if constexpr (Leaf<T>) {
    value = json.as<T>();
  } else if constexpr (std::is_enum_v<T>) {
    value = static_cast<T>(json.asInt());
  } else if constexpr (std::is_same_v<T, std::filesystem::path>) {
    value = json.asString();
  } else if constexpr (Optional<T>) {
    if (!json.isNull()) read(json, value.emplace());
  } else if constexpr (Variant<T>) {
    [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
      ((json[0].asUInt() == kIndex ? read(json[1], value.template emplace<kIndex>()) : void()),
       ...);
    }(std::make_index_sequence<std::variant_size_v<T>>());
  } else if constexpr (Record<T>) {
    std::apply([&](auto&... field) { (read(json[next++], field), ...); }, fields(value));
  } else {
    if constexpr (requires { value.resize(0); }) value.resize(json.size());
    for (auto& item : value) read(json[next++], item);
  }
}

}  // namespace codec

template <class T>
std::string serialize(const T& value) {
  return compact_json(codec::write(value));
}

template <class T>
T deserialize(std::string_view text) {
  T value{};
  codec::read(parse_json(text), value);
  return value;
}

}  // namespace tunewright::inline support
