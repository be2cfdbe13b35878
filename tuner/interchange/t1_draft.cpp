#include "tuner/interchange/t1_draft.h"

#include "tuner/interchange/sweep_builder.h"

namespace tunewright::inline interchange {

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

}  // namespace tunewright::inline interchange
