#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "tuner/expression/suggest.h"
#include "tuner/spec/round_sizes.h"
#include "tuner/spec/sections.h"

namespace tunewright::inline spec {
namespace {

constexpr std::size_t kMostValues = 1'000'000;
constexpr std::size_t kMostWorkloads = 100'000;

// `2e4` is a count, unless it stands among fractions or is written with a point and no exponent.
void settle_number_types(std::span<const YamlNode> items, std::vector<Value>& values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto* real = std::get_if<double>(&values[i]);
    if (real == nullptr) continue;
    const std::string& text = items[i].text();
    const bool written_as_float =
        text.find('.') != std::string::npos && text.find_first_of("eE") == std::string::npos;
    if (written_as_float || *real != std::floor(*real) || std::abs(*real) > 0x1p53) return;
  }
  for (Value& value : values) {
    if (std::holds_alternative<double>(value)) value = to_integer(value);
  }
}

Value read_number(const YamlNode& node) {
  std::vector<Value> value{read_constant(node)};
  if (is_name(value[0])) node.fail("expected a number, not '" + node.text() + "'");
  settle_number_types({&node, 1}, value);
  return value[0];
}

std::vector<Value> read_range(const YamlNode& node) {
  const Value from = read_number(node.at("from")), to = read_number(node.at("to"));
  const YamlNode* step_node = node.find("step");
  const Value step = step_node != nullptr ? read_number(*step_node) : std::int64_t{1};
  if (!is_true(step)) node.fail("'step' cannot be 0");
  const bool whole = !std::holds_alternative<double>(from) && !std::holds_alternative<double>(step);

  // The slack keeps the last value of a range like 0.1 to 0.3, which rounding would lose.
  const double steps = (to_double(to) - to_double(from)) / to_double(step) + (whole ? 0 : 1e-9);
  if (steps < 0) node.fail("the range is empty: 'step' leads away from 'to'");
  if (steps >= kMostValues) node.fail(fmt::format("the range has over {} values", kMostValues));
  std::vector<Value> values;
  for (std::int64_t i = 0; i <= static_cast<std::int64_t>(steps); ++i) {
    if (whole) {
      values.emplace_back(to_integer(from) + i * to_integer(step));
    } else {
      const double value = to_double(from) + static_cast<double>(i) * to_double(step);
      values.emplace_back(std::stod(fmt::format("{:.15g}", value)));
    }
  }
  return values;
}

// Both ends, and sizes between them that are at most about eight times apart.
std::vector<Value> read_between(const YamlNode& node) {
  std::vector<std::int64_t> ends;
  for (const YamlNode& item : node.items()) {
    const Value end = read_number(item);
    if (std::holds_alternative<std::int64_t>(end)) ends.push_back(to_integer(end));
  }
  if (node.items().size() != 2 || ends.size() != 2 || ends[0] < 1 || ends[0] >= ends[1])
    node.fail("'between' takes two whole numbers from 1 up, the lower first, as in [2**10, 2**24]");
  const auto low = static_cast<double>(ends[0]), factor = static_cast<double>(ends[1]) / low;
  const auto steps = static_cast<int>(std::ceil(std::log2(factor) / 3));
  std::vector<Value> values{ends[0]};
  for (int step = 1; step < steps; ++step)
    values.emplace_back(round_size(low * std::pow(factor, static_cast<double>(step) / steps), 1.2));
  values.emplace_back(ends[1]);
  return values;
}

std::vector<Value> read_values(const YamlNode& node, std::vector<std::string> other_keys = {}) {
  if (node.is_map()) {
    if (std::ranges::count(other_keys, "between") != 0 && node.find("between") != nullptr) {
      node.allow_keys(other_keys);
      return read_between(node.at("between"));
    }
    const YamlNode* listed = node.find("values");
    other_keys.emplace_back("values");
    if (listed == nullptr) other_keys.insert(other_keys.end(), {"from", "to", "step"});
    node.allow_keys(other_keys);
    return listed != nullptr ? read_values(*listed) : read_range(node);
  }
  std::vector<Value> values;
  std::set<std::string> seen;
  for (const YamlNode& item : node.items()) values.push_back(read_constant(item));
  settle_number_types(node.items(), values);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!seen.insert(to_text(values[i])).second) {
      node.items()[i].fail("the value " + to_text(values[i]) + " is repeated");
    }
  }
  if (values.empty()) node.fail("the list of values is empty");
  return values;
}

void read_parameters(const YamlNode& node, const Scope& scope, Spec& spec) {
  double cartesian = 1;
  for (const auto& [key, value] : node.entries()) {
    spec.parameters.push_back({scope.new_name(key), read_values(value)});
    cartesian *= static_cast<double>(spec.parameters.back().values.size());
    if (cartesian >= 0x1p63) key.fail("the parameters have 2**63 combinations or more");
  }
  if (spec.parameters.empty()) node.fail("'parameters' is empty, so there is nothing to tune");
}

template <class Named>
std::size_t index_of(const YamlNode& key, const std::vector<Named>& named, std::string_view what) {
  std::vector<std::string> names;
  names.reserve(named.size());
  for (const Named& item : named) names.push_back(item.name);
  const auto found = std::ranges::find(names, key.text());
  if (found == names.end()) key.fail(unknown_name(what, key.text(), names));
  return found - names.begin();
}

void limit_workloads(std::size_t count, const YamlNode& where) {
  if (count > kMostWorkloads)
    where.fail(fmt::format("there are over {} workloads", kMostWorkloads));
}

std::vector<NamedValues> cross_product(const YamlNode& map) {
  std::vector<NamedValues> product(1);
  for (const auto& [key, node] : map.entries()) {
    const std::vector<Value> values = read_values(node, {"match", "between"});
    limit_workloads(product.size() * values.size(), key);
    std::vector<NamedValues> longer;
    for (const NamedValues& prefix : product) {
      for (const Value& value : values) longer.emplace_back(prefix).emplace_back(key.text(), value);
    }
    product = std::move(longer);
  }
  return product;
}

void read_match_rules(std::span<const YamlNode> maps, Spec& spec) {
  for (std::size_t i = 0; i < spec.axes.size(); ++i) {
    Axis& axis = spec.axes[i];
    const bool numeric = std::ranges::all_of(spec.workloads, [&](const Workload& workload) {
      return !is_name(workload[i]) && !std::holds_alternative<bool>(workload[i]);
    });
    std::optional<Match> stated;
    for (const YamlNode& map : maps) {
      const YamlNode& values = map.at(axis.name);
      const YamlNode* node = values.is_map() ? values.find("match") : nullptr;
      axis.is_range |= values.is_map() && values.find("between") != nullptr;
      if (node == nullptr) continue;
      const auto match = static_cast<Match>(node->choice("match rule", kMatchNames));
      if (stated && stated != match) node->fail("'" + axis.name + "' has another rule above");
      if (match == Match::nearest && !numeric) node->fail("only numbers can match 'nearest'");
      stated = match;
    }
    axis.match = stated.value_or(numeric ? Match::nearest : Match::exact);
    const auto is_whole = [&](const Workload& workload) {
      return std::holds_alternative<std::int64_t>(workload[i]);
    };
    if (axis.is_range &&
        (axis.match != Match::nearest || !std::ranges::all_of(spec.workloads, is_whole)))
      maps[0].at(axis.name).fail(
          "with 'between', an axis holds whole numbers and matches 'nearest'");
  }
}

void read_workloads(std::span<const YamlNode> maps, const Scope& scope, Spec& spec) {
  if (maps.empty()) {
    spec.workloads.emplace_back();
    return;
  }
  for (const auto& [key, values] : maps[0].entries()) spec.axes.push_back({scope.new_name(key)});
  std::set<Workload> seen;
  for (const YamlNode& map : maps) {
    for (const auto& [key, values] : map.entries()) index_of(key, spec.axes, "axis");
    for (const Axis& axis : spec.axes) map.at(axis.name);
    for (const NamedValues& named : cross_product(map)) {
      Workload workload;
      for (const Axis& axis : spec.axes) workload.push_back(*find_value(named, axis.name));
      if (seen.insert(workload).second) spec.workloads.push_back(std::move(workload));
    }
    limit_workloads(spec.workloads.size(), map);
  }
  read_match_rules(maps, spec);
}

void read_default(const YamlNode& node, Scope& scope, Spec& spec) {
  spec.default_origin = node.origin();
  for (const auto& [key, value] : node.entries()) {
    Parameter& parameter = spec.parameters[index_of(key, spec.parameters, "parameter")];
    parameter.default_value = scope.expression(value, Scope::Reads::no_parameters);
  }
}

void read_verify(const YamlNode& node, Spec& spec) {
  node.allow_keys({"workloads", "function", "source", "template", "arguments"});
  if (node.find("workloads") == nullptr) return;
  for (const YamlNode& map : items_of(node, "workloads")) {
    for (const auto& [key, values] : map.entries()) index_of(key, spec.axes, "axis");
    for (NamedValues& named : cross_product(map)) spec.verify_workloads.push_back(std::move(named));
    limit_workloads(spec.verify_workloads.size(), map);
  }
}

}  // namespace

void read_space(const YamlNode& root, Scope& scope, Spec& spec) {
  read_parameters(root.at("parameters"), scope, spec);
  read_workloads(items_of(root, "workloads"), scope, spec);
  for (const auto& [key, value] : entries_of(root, "derived")) {
    NamedExpression derived{scope.new_name(key), scope.expression(value)};
    spec.derived.push_back(std::move(derived));
  }
  if (const YamlNode* node = root.find("default")) read_default(*node, scope, spec);
  for (const YamlNode& item : items_of(root, "constraints")) {
    spec.constraints.push_back(scope.expression(item));
  }
  for (const YamlNode& item : items_of(root, "requires")) {
    spec.requirements.push_back(scope.expression(item, Scope::Reads::no_parameters));
  }
  if (const YamlNode* node = root.find("verify")) read_verify(*node, spec);
}

}  // namespace tunewright::inline spec
