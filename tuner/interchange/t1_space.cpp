#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "tuner/expression/suggest.h"
#include "tuner/interchange/python_source.h"
#include "tuner/interchange/t1.h"
#include "tuner/spec/scope.h"
#include "tuner/support/errors.h"
#include "tuner/support/files.h"
#include "tuner/support/json.h"
#include "tuner/support/json_file.h"
#include "tuner/support/lower_case.h"

namespace tunewright::inline interchange {
namespace {

Value as_declared(const Value& value, const std::string& type) {
  if (type == "string" || type.empty()) return value;
  if (type == "int" || type == "uint") return to_integer(value);
  if (type == "float") return to_double(value);
  if (type == "bool") return to_integer(value) != 0;
  throw ExpressionError(unknown_name("type", type, {"int", "uint", "float", "bool", "string"}));
}

void add_parameter(const Json::Value& item, const std::string& origin, Spec& spec) {
  Parameter parameter{text_member(item, "Name")};
  const auto fail = [&](const std::string& cause) {
    throw InputError(fmt::format("{}: the parameter '{}' {}", origin, parameter.name, cause));
  };
  if (!is_identifier(parameter.name)) fail("needs a 'Name' of letters, digits and '_'");
  if (std::ranges::count(spec.parameters, parameter.name, &Parameter::name) != 0)
    fail("is repeated");
  const Json::Value& values = item["Values"];
  if (!values.isString() && !values.isArray()) fail("needs 'Values', such as \"[1, 2, 4]\"");
  std::set<Value> seen;
  std::size_t listed = 0;
  try {
    for (const Value& raw :
         evaluate_python_list(values.isString() ? values.asString() : compact_json(values))) {
      const Value value = as_declared(raw, lower_case(text_member(item, "Type")));
      if (seen.insert(value).second) parameter.values.push_back(value);
      ++listed;
    }
  } catch (const ExpressionError& error) {
    fail(std::string("cannot be read: ") + error.what());
  }
  if (listed == 0) fail("has no values");
  if (listed > seen.size()) {
    spec.warnings.push_back(origin + ": '" + parameter.name + "' repeats values; each counts once");
  }
  spec.parameters.push_back(std::move(parameter));
}

void add_condition(const Json::Value& item, const std::string& origin, Spec& spec) {
  const std::string text = text_member(item, "Expression");
  if (text.empty()) throw InputError(origin + ": this condition needs an 'Expression'");
  std::string translated;
  try {
    translated = translate_python(text);
  } catch (const ExpressionError& error) {
    throw InputError(origin + ": in `" + text + "`: " + error.what());
  }
  spec.constraints.push_back(t1_expression(translated, spec, origin));
}

}  // namespace

bool is_t1_file(const std::filesystem::path& file) {
  // A pipe can be read only once.
  return fs::is_regular_file(file) &&
         read_gzipped_or_plain(file).find("\"ConfigurationSpace\"") != std::string::npos;
}

Expression t1_expression(const std::string& text, const Spec& spec, const std::string& origin) {
  const auto resolve = [&](const std::string& name) -> Node {
    std::vector<std::string> known;
    for (const Parameter& parameter : spec.parameters) {
      if (parameter.name == name) {
        return {.kind = Node::Kind::variable, .name = name, .slot = known.size()};
      }
      known.push_back(parameter.name);
    }
    throw ExpressionError(unknown_name("parameter", name, known));
  };
  return {text, resolve, origin};
}

Spec read_t1_space(const std::filesystem::path& file) {
  return read_t1_space(file, JsonFile(file, read_gzipped_or_plain(file)));
}

Spec read_t1_space(const std::filesystem::path& file, const JsonFile& json) {
  const Json::Value& space = member(json.root(), "ConfigurationSpace");
  const Json::Value &parameters = member(space, "TuningParameters"),
                    &conditions = member(space, "Conditions");
  if (!parameters.isArray() || parameters.empty()) {
    throw InputError(file.string() + " lists no 'TuningParameters' in a 'ConfigurationSpace'");
  }
  if (!conditions.isArray() && !conditions.isNull()) {
    throw InputError(json.origin(conditions) + ": 'Conditions' must be a list");
  }
  Spec spec;
  spec.file = file;
  spec.name = text_member(member(json.root(), "KernelSpecification"), "KernelName");
  if (spec.name.empty()) spec.name = file.stem().string();
  spec.workloads.emplace_back();
  for (const std::string& key : space.getMemberNames()) {
    if (key == "TuningParameters" || key == "Conditions") continue;
    spec.warnings.push_back(json.origin(space[key]) + ": ignoring the " +
                            unknown_name("key", key, {"TuningParameters", "Conditions"}));
  }
  double cartesian = 1;
  for (const Json::Value& item : parameters) {
    add_parameter(item, json.origin(item), spec);
    cartesian *= static_cast<double>(spec.parameters.back().values.size());
  }
  if (cartesian >= 0x1p63) {
    throw InputError(file.string() + ": the parameters have 2**63 combinations or more");
  }
  for (const Json::Value& item : conditions) add_condition(item, json.origin(item), spec);
  return spec;
}

}  // namespace tunewright::inline interchange
