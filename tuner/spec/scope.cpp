#include "tuner/spec/scope.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "tuner/cache/include/tunewright/attribute_numbers.h"
#include "tuner/expression/lexer.h"
#include "tuner/expression/suggest.h"
#include "tuner/support/errors.h"

namespace tunewright::inline spec {
namespace {

Node variable(const std::string& name, std::size_t slot) {
  return {.kind = Node::Kind::variable, .name = name, .slot = slot};
}

void check_numbered(const std::string& attribute, const std::vector<DeviceAttributeUse>& uses) {
  if (std::uint32_t number = 0; tw_attribute_number(attribute.c_str(), &number) == 0) {
    throw ExpressionError("'device." + attribute + "' must end in the driver's number, as in " +
                          "device.attribute_97 or device.attribute_0x1023");
  }
  const auto is_numbered = [](const auto& use) { return use.name.starts_with(TW_NUMBERED_PREFIX); };
  if (std::ranges::count_if(uses, is_numbered) > TW_MOST_NUMBERED_ATTRIBUTES) {
    throw ExpressionError("a spec can read " + std::to_string(TW_MOST_NUMBERED_ATTRIBUTES) +
                          " device attributes by number");
  }
}

}  // namespace

bool is_identifier(std::string_view text, bool qualified) {
  if (const std::size_t colons = text.find("::"); qualified && colons != std::string_view::npos) {
    return is_identifier(text.substr(0, colons)) && is_identifier(text.substr(colons + 2), true);
  }
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
         std::ranges::all_of(text, [](unsigned char c) { return std::isalnum(c) || c == '_'; });
}

namespace {

// As in Python, 2^20 is 22. Nobody who writes it means that.
void refuse_caret_for_power(const std::string& text, const std::string& origin) {
  const std::vector<Token> tokens = tokenize(text, text.size() + 1);
  const auto is_decimal = [](const Token& token) {
    return token.text.find_first_not_of("0123456789_") == std::string_view::npos;
  };
  for (std::size_t i = 1; i + 2 < tokens.size(); ++i) {
    const Token &base = tokens[i - 1], &exponent = tokens[i + 1];
    if (tokens[i].text != "^" || !is_decimal(base)) continue;
    if (base.text != "2" && base.text != "10" && !is_decimal(exponent)) continue;
    throw InputError(
        fmt::format("{}: in `{}`, ^ is exclusive or. Write a power as {}**{}; for exclusive or, "
                    "write the first number in hexadecimal",
                    origin, text, base.text, exponent.text == "(" ? "(...)" : exponent.text));
  }
}

}  // namespace

Value read_constant(const std::string& text, const std::string& origin) {
  if (text == "true" || text == "True" || text == "TRUE") return true;
  if (text == "false" || text == "False" || text == "FALSE") return false;
  if (is_identifier(text, true)) return text;
  const auto refuse = [](const std::string& name) -> Node {
    if (find_type(name)) return {.value = name};
    throw ExpressionError("this value must be a constant, so it cannot read '" + name + "'");
  };
  const Expression expression(text, refuse, origin);
  refuse_caret_for_power(text, origin);
  Value value = expression.evaluate({});
  if (is_name(value) && !is_identifier(to_text(value), true)) {
    expression.fail("this is neither a number nor a name", {});
  }
  return value;
}

Value read_constant(const YamlNode& node) { return read_constant(node.text(), node.origin()); }

double read_positive_number(const YamlNode& node) {
  const Value value = read_constant(node);
  if (is_name(value) || to_double(value) <= 0) {
    node.fail("expected a positive number, not '" + node.text() + "'");
  }
  return to_double(value);
}

Expression Scope::expression(const YamlNode& node, Reads reads) {
  return expression(node.text(), node, reads);
}

Expression Scope::expression(const std::string& text, const YamlNode& where, Reads reads) {
  Expression parsed(
      text, [&](const std::string& name) { return resolve(name, where, reads); }, where.origin());
  refuse_caret_for_power(text, where.origin());
  if (reads == Reads::no_parameters && parsed.reads(0, spec_.parameters.size())) {
    where.fail("`" + text + "` may read axes and device attributes, but no parameter");
  }
  return parsed;
}

Node Scope::resolve(const std::string& name, const YamlNode& where, Reads reads) {
  constexpr std::string_view kDevice = "device.";
  if (name.starts_with(kDevice)) {
    auto& uses = spec_.device_attributes;
    const std::string attribute = name.substr(kDevice.size());
    const std::size_t index =
        std::ranges::find(uses, attribute, &DeviceAttributeUse::name) - uses.begin();
    if (index == uses.size()) uses.push_back({attribute, where.origin()});
    if (attribute.starts_with(TW_NUMBERED_PREFIX)) check_numbered(attribute, uses);
    return variable(name, spec_.device_slot(index));
  }
  if (reads == Reads::launch_block && name == "block") return variable(name, spec_.block_slot());
  for (const NamedExpression& derived : spec_.derived) {
    if (derived.name == name) return derived.value.root();
  }
  std::vector<std::string> known = variable_names();
  if (const auto found = std::ranges::find(known, name); found != known.end()) {
    return variable(name, found - known.begin());
  }
  const std::vector<std::string> literals = literal_names();
  if (std::ranges::count(literals, name) != 0 || find_type(name)) return {.value = name};
  known.insert(known.end(), literals.begin(), literals.end());
  throw ExpressionError(unknown_name("name", name, known));
}

// Parameters and axes stand at their slots.
std::vector<std::string> Scope::variable_names() const {
  std::vector<std::string> names;
  names.reserve(spec_.block_slot() + spec_.derived.size());
  for (const Parameter& parameter : spec_.parameters) names.push_back(parameter.name);
  for (const Axis& axis : spec_.axes) names.push_back(axis.name);
  for (const NamedExpression& derived : spec_.derived) names.push_back(derived.name);
  return names;
}

std::vector<std::string> Scope::literal_names() const {
  std::set<std::string> names;
  const auto add_names = [&](const std::vector<Value>& values) {
    for (const Value& value : values) {
      if (is_name(value)) names.insert(to_text(value));
    }
  };
  for (const Parameter& parameter : spec_.parameters) add_names(parameter.values);
  for (const Workload& workload : spec_.workloads) add_names(workload);
  for (const ScalarTypeInfo& type : kScalarTypes) names.emplace(type.name);
  return {names.begin(), names.end()};
}

std::string Scope::new_name(const YamlNode& node) const {
  const std::string& name = node.text();
  if (!is_identifier(name)) {
    node.fail("'" + name + "' cannot be a name: use letters, digits and '_', and no digit first");
  }
  const std::set<std::string_view> reserved{"and", "or",   "not",   "if",   "else",
                                            "in",  "true", "false", "True", "False"};
  if (reserved.contains(name) || find_scalar_type(name)) {
    node.fail("'" + name + "' already has a meaning in expressions; choose another name");
  }
  if (std::ranges::count(variable_names(), name) != 0) {
    node.fail("'" + name + "' already names a parameter, an axis or a derived value");
  }
  return name;
}

std::string with_variables(const YamlNode& node) {
  std::string text = node.text();
  for (std::size_t at = 0; (at = text.find("${", at)) != std::string::npos;) {
    const std::size_t end = text.find('}', at);
    const std::string name = text.substr(at + 2, end - at - 2);
    if (end == std::string::npos || !is_identifier(name))
      node.fail("write an environment variable as ${NAME}, in `" + node.text() + "`");
    const char* value = std::getenv(name.c_str());
    if (value == nullptr || *value == '\0')
      node.fail(fmt::format("`{}` needs the environment variable {}, which is not set", node.text(),
                            name));
    text.replace(at, end + 1 - at, value);
    at += std::string_view(value).size();
  }
  return text;
}

std::filesystem::path path_in(const YamlNode& node) {
  return std::filesystem::weakly_canonical(node.folder() / with_variables(node));
}

std::filesystem::path existing_file(const YamlNode& node) {
  std::filesystem::path file = path_in(node);
  if (!std::filesystem::is_regular_file(file)) {
    node.fail("there is no file " + file.string() + " (paths are relative to the spec)");
  }
  return file;
}

}  // namespace tunewright::inline spec
