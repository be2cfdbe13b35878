#include <algorithm>

#include "tuner/spec/sections.h"

namespace tunewright::inline spec {
namespace {

constexpr std::string_view kTime = "time";

bool reads_time(const Node& node) {
  return (node.kind == Node::Kind::variable && node.name == kTime) ||
         std::ranges::any_of(node.operands, reads_time);
}

// Only then is the objective itself a time, of which ratios, margins and rates make sense.
bool is_multiple_of_time(const Node& node) {
  if (node.kind == Node::Kind::variable) return node.name == kTime;
  if (node.kind != Node::Kind::binary) return false;
  const std::string_view operation = symbol(node.operators[0]);
  const Node &left = node.operands[0], &right = node.operands[1];
  if (!reads_time(right))
    return (operation == "*" || operation == "/") && is_multiple_of_time(left);
  return operation == "*" && !reads_time(left) && is_multiple_of_time(right);
}

}  // namespace

void read_objective(const YamlNode& node, Scope& scope, Spec& spec) {
  node.allow_keys({"minimize"});
  const YamlNode& formula = node.at("minimize");
  if (std::ranges::count(spec.parameters, kTime, &Parameter::name) != 0 ||
      std::ranges::count(spec.axes, kTime, &Axis::name) != 0 ||
      std::ranges::count(spec.derived, kTime, &NamedExpression::name) != 0) {
    formula.fail(
        "here 'time' is the measured time, so nothing else in the spec may have that name");
  }
  spec.derived.push_back({std::string(kTime), Expression(1.0)});
  spec.time_weight = scope.expression(formula);
  spec.derived.pop_back();
  if (!is_multiple_of_time(parse_expression(formula.text()))) {
    formula.fail("`" + formula.text() +
                 "` is not `time` multiplied or divided by something else, as in `time / steps`");
  }
}

}  // namespace tunewright::inline spec
