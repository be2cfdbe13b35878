#include "tuner/evaluate/scored_conditions.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

namespace tunewright::inline evaluate {
namespace {

std::string literal_text(const Value& value) { return "(" + Expression(value).text() + ")"; }

std::string text_with_scored(const Node& node, const Spec& spec, const Workload& workload) {
  using enum Node::Kind;
  std::vector<std::string> parts;
  parts.reserve(node.operands.size());
  for (const Node& operand : node.operands)
    parts.push_back(text_with_scored(operand, spec, workload));
  switch (node.kind) {
    case constant: return literal_text(node.value);
    case variable: {
      const std::size_t axis = node.slot - spec.axis_slot(0);
      return axis < spec.axes.size() && spec.axes[axis].match == Match::scored
                 ? literal_text(workload[axis])
                 : node.name;
    }
    case unary: return fmt::format("({} {})", symbol(node.operators[0]), parts[0]);
    case list: return fmt::format("[{}]", fmt::join(parts, ", "));
    case call: return fmt::format("{}({})", node.name, fmt::join(parts, ", "));
    case conjunction: return fmt::format("({} and {})", parts[0], parts[1]);
    case disjunction: return fmt::format("({} or {})", parts[0], parts[1]);
    case conditional: return fmt::format("({1} if {0} else {2})", parts[0], parts[1], parts[2]);
    default: break;
  }
  std::string text = "(" + parts[0];
  for (std::size_t i = 0; i < node.operators.size(); ++i)
    text += fmt::format(" {} {}", symbol(node.operators[i]), parts[i + 1]);
  return text + ")";
}

}  // namespace

bool reads_scored_axis(const Spec& spec, const Expression& expression) {
  for (std::size_t i = 0; i < spec.axes.size(); ++i) {
    if (spec.axes[i].match == Match::scored && expression.reads(spec.axis_slot(i))) return true;
  }
  return false;
}

std::vector<std::string> for_each_scored_value(const Spec& spec, const Expression& condition,
                                               const std::vector<Workload>& workloads) {
  if (!reads_scored_axis(spec, condition)) return {condition.text()};
  std::set<std::string> texts;
  for (const Workload& workload : workloads)
    texts.insert(text_with_scored(condition.root(), spec, workload));
  return {texts.begin(), texts.end()};
}

}  // namespace tunewright::inline evaluate
