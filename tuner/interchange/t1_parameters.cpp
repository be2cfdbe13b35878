#include <fmt/format.h>

#include <algorithm>

#include "tuner/interchange/sweep_builder.h"
#include "tuner/interchange/t1_draft.h"
#include "tuner/space/space.h"
#include "tuner/spec/scope.h"
#include "tuner/support/errors.h"

namespace tunewright::inline interchange {
namespace {

std::optional<std::string> as_range(const std::vector<Value>& values) {
  constexpr std::size_t kShortestRange = 8;
  const auto is_integer = [](const Value& v) { return std::holds_alternative<std::int64_t>(v); };
  if (values.size() < kShortestRange || !std::ranges::all_of(values, is_integer)) return {};
  const auto gap = [&](std::size_t i) {
    return apply_binary(Operator::subtract, values[i], values[i - 1]);
  };
  for (std::size_t i = 2; i < values.size(); ++i) {
    if (gap(i) != gap(1)) return {};
  }
  return fmt::format("{{from: {}, to: {}, step: {}}}", to_text(values[0]), to_text(values.back()),
                     to_text(gap(1)));
}

void write_parameters(const Spec& spec, T1Draft& draft) {
  draft.yaml += "parameters:\n";
  for (const Parameter& parameter : spec.parameters) {
    std::vector<std::string> items;
    for (const Value& value : parameter.values) {
      items.push_back(to_text(value));
      if (!is_name(value) || is_identifier(items.back(), true)) continue;
      items.back() = draft.gap(fmt::format("give '{}' a C++ name in place of the value '{}'",
                                           parameter.name, items.back()));
    }
    draft.yaml += fmt::format("  {}: {}\n", yaml_text(parameter.name),
                              as_range(parameter.values).value_or(yaml_list(items)));
  }
}

const char* fault_of_default(const Spec& spec, const Parameter& parameter, const Value& value) {
  const auto is_value = [&](const Value& own) { return compare(Operator::equal, own, value); };
  if (std::ranges::none_of(parameter.values, is_value)) return "is not among its values";
  try {
    Space(spec, spec.workloads, {}).default_point();
    return nullptr;
  } catch (const InputError&) {
    return "breaks a condition";
  }
}

// Published files have defaults that are no values, or that break the conditions.
void write_default(const Json::Value& items, Spec spec, T1Draft& draft) {
  std::string lines;
  for (Json::ArrayIndex i = 0; i < items.size(); ++i) {
    const Json::Value& stated = items[i]["Default"];
    if (stated.isNull()) continue;
    const Value value =
        recorded_json_value(stated.isArray() && stated.size() == 1 ? stated[0] : stated);
    Parameter& parameter = spec.parameters[i];
    parameter.default_value = Expression(value);
    if (const char* fault = fault_of_default(spec, parameter, value)) {
      parameter.default_value.reset();
      draft.notes.push_back(fmt::format("the default {}={} {}, and is left out", parameter.name,
                                        to_text(value), fault));
    } else {
      lines += fmt::format("  {}: {}\n", yaml_text(parameter.name), yaml_text(to_text(value)));
    }
  }
  if (!lines.empty()) draft.yaml += "default:\n" + lines;
}

}  // namespace

void write_t1_space(const Json::Value& parameters, const Spec& spec, T1Draft& draft) {
  write_parameters(spec, draft);
  write_default(parameters, spec, draft);
  if (!spec.constraints.empty()) draft.yaml += "constraints:\n";
  for (const Expression& constraint : spec.constraints) {
    draft.yaml += "  - " + yaml_text(constraint.text()) + "\n";
  }
}

}  // namespace tunewright::inline interchange
