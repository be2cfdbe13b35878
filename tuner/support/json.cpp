#include "tuner/support/json.h"

#include <fmt/format.h>
#include <json/reader.h>
#include <json/writer.h>

#include <memory>
#include <sstream>

namespace tunewright::inline support {
namespace {

constexpr int kDeepestNesting = 100;

std::unique_ptr<Json::CharReader> make_reader() {
  Json::CharReaderBuilder builder;
  builder["allowSpecialFloats"] = true;
  builder["failIfExtra"] = true;
  builder["collectComments"] = false;
  builder["stackLimit"] = kDeepestNesting;
  return std::unique_ptr<Json::CharReader>(builder.newCharReader());
}

std::string write(const Json::Value& json, const char* indentation) {
  Json::StreamWriterBuilder builder;
  builder["indentation"] = indentation;
  builder["enableYAMLCompatibility"] = *indentation != '\0';
  builder["emitUTF8"] = *indentation == '\0';  // our own readers want a path's bytes untouched
  builder["commentStyle"] = "None";
  return Json::writeString(builder, json);
}

}  // namespace

std::string compact_json(const Json::Value& json) { return write(json, ""); }

std::string indented_json(const Json::Value& json) { return write(json, "  "); }

Json::Value parse_json(std::string_view text) {
  thread_local const std::unique_ptr<Json::CharReader> reader = make_reader();
  Json::Value json;
  std::string errors;
  try {
    if (reader->parse(text.data(), text.data() + text.size(), &json, &errors)) return json;
  } catch (const Json::RuntimeError&) {
    throw JsonError(1, fmt::format("it is nested past the limit of {} levels", kDeepestNesting));
  }
  // The first error is "* Line 3, Column 7\n  What is wrong\n".
  std::istringstream words(errors);
  std::string skipped, cause;
  std::size_t line = 1;
  std::getline(words >> skipped >> skipped >> line, skipped);
  std::getline(words >> std::ws, cause);
  throw JsonError(line, cause);
}

Json::Value to_json(const Value& value) {
  return std::visit([](const auto& held) { return Json::Value(held); }, value);
}

Json::Value to_json(const NamedValues& values) {
  Json::Value json(Json::objectValue);
  for (const auto& [name, value] : values) json[name] = to_json(value);
  return json;
}

Value value_from_json(const Json::Value& json) {
  switch (json.type()) {
    case Json::booleanValue: return json.asBool();
    case Json::realValue: return json.asDouble();
    case Json::stringValue: return json.asString();
    default: return json.asInt64();
  }
}

NamedValues named_values_from_json(const Json::Value& json) {
  NamedValues values;
  for (const std::string& name : json.getMemberNames()) {
    values.emplace_back(name, value_from_json(json[name]));
  }
  return values;
}

}  // namespace tunewright::inline support
