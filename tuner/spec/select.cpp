#include "tuner/spec/select.h"

#include <algorithm>
#include <sstream>

#include "tuner/expression/suggest.h"
#include "tuner/spec/scope.h"
#include "tuner/support/errors.h"

namespace tunewright::inline spec {
namespace {

std::vector<Value> read_values(const std::string& list, const std::string& choice) {
  std::vector<Value> values;
  std::istringstream items(list);
  for (std::string item; std::getline(items, item, ',');) {
    values.push_back(read_constant(item, "--workload " + choice));
  }
  if (values.empty()) throw InputError("--workload " + choice + ": write AXIS=VALUE[,VALUE]...");
  return values;
}

// `value` as the axis lists it, or else in the type of its values. In [1, 0.5], that is a float.
Value conform(const Value& value, const Spec& spec, std::size_t axis, const std::string& choice) {
  Value own = spec.workloads[0][axis];
  for (const Workload& workload : spec.workloads) {
    if (compare(Operator::equal, workload[axis], value)) return workload[axis];
    if (std::holds_alternative<double>(workload[axis])) own = workload[axis];
  }
  if (is_name(value) != is_name(own)) {
    throw InputError(choice + ": this axis holds values such as " + to_text(own));
  }
  if (std::holds_alternative<std::int64_t>(own)) return to_integer(value);
  return std::holds_alternative<double>(own) ? to_double(value) : value;
}

void choose(Spec& spec, std::size_t axis, const std::vector<Value>& values,
            const std::string& choice) {
  std::vector<Workload> chosen;
  for (const Value& given : values) {
    const Value value = conform(given, spec, axis, choice);
    const auto has_value = [&](const Workload& workload) { return workload[axis] == value; };
    const bool listed = std::ranges::any_of(spec.workloads, has_value);
    for (Workload workload : spec.workloads) {
      if (listed && !has_value(workload)) continue;
      workload[axis] = value;
      if (std::ranges::count(chosen, workload) == 0) chosen.push_back(std::move(workload));
    }
  }
  const std::vector<Axis> axes = spec.axes;
  use_workloads(spec, std::move(chosen));
  spec.axes = axes;
  spec.axes[axis].is_range = false;
}

}  // namespace

void choose_workloads(std::span<Spec> specs, const std::vector<std::string>& choices) {
  for (const std::string& choice : choices) {
    const std::size_t equals = std::min(choice.find('='), choice.size());
    const std::string name = choice.substr(0, equals);
    const std::vector<Value> values =
        read_values(choice.substr(std::min(equals + 1, choice.size())), choice);
    std::vector<std::string> known;
    for (Spec& spec : specs) {
      for (std::size_t i = 0; i < spec.axes.size(); ++i) {
        known.push_back(spec.axes[i].name);
        if (spec.axes[i].name == name) choose(spec, i, values, "--workload " + choice);
      }
    }
    if (std::ranges::count(known, name) == 0) {
      throw InputError("--workload " + choice + ": " + unknown_name("axis", name, known));
    }
  }
}

std::vector<Workload> workloads_with(const Spec& spec, const NamedValues& values,
                                     const std::string& origin) {
  Spec narrowed = spec;
  for (std::size_t i = 0; i < spec.axes.size(); ++i) {
    if (spec.axes[i].match == Match::scored) continue;
    const Value* value = find_value(values, spec.axes[i].name);
    if (value == nullptr || (is_name(*value) && !is_identifier(to_text(*value), true))) {
      throw InputError(origin + ": the workload " + to_text(values) +
                       " has no value for the axis '" + spec.axes[i].name + "' of " +
                       spec.file.string());
    }
    choose(narrowed, i, {*value}, origin + ": " + spec.axes[i].name + "=" + to_text(*value));
  }
  return narrowed.workloads;
}

void use_workloads(Spec& spec, std::vector<Workload> chosen) {
  std::ranges::copy_if(
      spec.workloads, std::back_inserter(spec.unselected_workloads),
      [&](const Workload& listed) { return std::ranges::count(chosen, listed) == 0; });
  spec.workloads = std::move(chosen);
  for (Axis& axis : spec.axes) axis.is_range = false;
}

void require_distinct_names(std::span<const Spec> specs) {
  for (const Spec& spec : specs) {
    const Spec& first = *std::ranges::find(specs, spec.name, &Spec::name);
    if (&first == &spec) continue;
    throw InputError(first.file.string() + " and " + spec.file.string() + " are both named '" +
                     spec.name + "'");
  }
}

}  // namespace tunewright::inline spec
