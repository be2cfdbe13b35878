#include "tuner/exchange/t1_draft.h"

#include <fmt/format.h>
#include <yaml-cpp/emitter.h>

#include "tuner/exchange/sweep_builder.h"

namespace tunewright {

std::string T1Draft::gap(const std::string& task) {
  to_do.push_back(task);
  return "TODO";
}

std::string T1Draft::expression(const Json::Value& source, const std::string& what) {
  if (source.isNumeric() || source.isBool()) return to_text(recorded_json_value(source));
  if (!source.isString()) return gap("give " + what + ", which the T1 file lacks");
  try {
    return t1_expression(translate_python(source.asString(), names), scope).text();
  } catch (const ExpressionError& error) {
    return gap("give " + what + ": " + error.what());
  }
}

std::string yaml_text(const std::string& text) {
  YAML::Emitter emitter;
  emitter << YAML::Flow << YAML::BeginSeq << text << YAML::EndSeq;
  return {emitter.c_str() + 1, emitter.size() - 2};
}

std::string yaml_list(const std::vector<std::string>& items) {
  std::vector<std::string> quoted;
  quoted.reserve(items.size());
  for (const std::string& item : items) quoted.push_back(yaml_text(item));
  return fmt::format("[{}]", fmt::join(quoted, ", "));
}

}  // namespace tunewright
