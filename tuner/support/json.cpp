#include "tuner/support/json.h"

#include <json/reader.h>
#include <json/writer.h>

#include <memory>
#include <sstream>

#include "tuner/support/errors.h"
#include "tuner/support/files.h"

namespace tunewright {
namespace {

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
  const std::unique_ptr<Json::CharReader> reader(Json::CharReaderBuilder().newCharReader());
  Json::Value json;
  std::string errors;
  if (!reader->parse(text.data(), text.data() + text.size(), &json, &errors)) {
    throw InputError("malformed JSON: " + errors);
  }
  return json;
}

Json::Value read_foreign_json(const std::filesystem::path& file) {
  const std::string text = read_gzipped_or_plain(file);
  Json::CharReaderBuilder builder;
  builder["allowSpecialFloats"] = true;
  builder["failIfExtra"] = true;
  const std::unique_ptr<Json::CharReader> reader(builder.newCharReader());
  Json::Value json;
  std::string errors;
  try {
    if (reader->parse(text.data(), text.data() + text.size(), &json, &errors)) return json;
  } catch (const Json::Exception& error) {
    errors = error.what();
  }
  // The first error is "* Line 3, Column 7\n  What is wrong\n".
  std::istringstream lines(errors);
  std::string place, cause;
  std::getline(lines.ignore(errors.starts_with("* ") ? 2 : 0), place);
  std::getline(lines >> std::ws, cause);
  throw InputError(file.string() + " is cut off, or is not JSON in UTF-8. " + place + ": " + cause);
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

}  // namespace tunewright
