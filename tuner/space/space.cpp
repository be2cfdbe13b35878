#include "tuner/space/space.h"

#include <algorithm>
#include <exception>
#include <map>
#include <set>

#include "tuner/support/errors.h"

namespace tunewright {
namespace {

std::optional<std::size_t> position_of(const Parameter& parameter, const Value& wanted) {
  const auto found = std::ranges::find_if(parameter.values, [&](const Value& value) {
    return compare(Operator::equal, value, wanted);
  });
  if (found == parameter.values.end()) return std::nullopt;
  return found - parameter.values.begin();
}

const Expression* first_violated(const std::vector<const Expression*>& constraints,
                                 const std::vector<Bindings>& contexts, std::exception_ptr& error) {
  for (const Expression* constraint : constraints) {
    for (const Bindings& bindings : contexts) {
      try {
        if (!constraint->holds(bindings)) return constraint;
      } catch (const ExpressionError&) {
        if (!error) error = std::current_exception();
      }
    }
  }
  return nullptr;
}

}  // namespace

// Depth first, checking each constraint as soon as its parameters are bound.
class Space::Walk {
 public:
  Walk(const Space& space, const std::function<bool(Point)>& visit, Point first, Pins pins)
      : space_(space),
        visit_(visit),
        first_(first),
        pins_(std::move(pins)),
        contexts_(space.contexts_) {
    pins_.resize(space.strides_.size());
  }

  // Returns false once the visitor has had enough.
  bool descend(std::size_t depth = 0, Point point = 0, std::exception_ptr error = nullptr) {
    if (first_violated(space_.constraints_[depth], contexts_, error) != nullptr) return true;
    if (depth == pins_.size()) {
      if (error) std::rethrow_exception(error);
      return visit_(point);
    }
    const std::vector<Value>& values = space_.spec_->parameters[depth].values;
    const std::uint64_t stride = space_.strides_[depth];
    const std::size_t begin = pins_[depth].value_or(point < first_ ? (first_ - point) / stride : 0);
    const std::size_t end = pins_[depth] ? begin + 1 : values.size();
    for (std::size_t i = begin; i < end; ++i) {
      for (Bindings& bindings : contexts_) bindings[depth] = values[i];
      if (!descend(depth + 1, point + i * stride, error)) return false;
    }
    return true;
  }

 private:
  const Space& space_;
  const std::function<bool(Point)>& visit_;
  Point first_;
  Pins pins_;
  std::vector<Bindings> contexts_;
};

Space::Space(const Spec& spec, const std::vector<Workload>& workloads, const NamedValues& device)
    : spec_(&spec),
      has_device_(!device.empty()),
      constraints_(spec.parameters.size() + 1),
      strides_(spec.parameters.size()) {
  for (const Workload& workload : workloads) contexts_.push_back(spec.bind({}, workload, device));
  for (std::size_t i = strides_.size(); i-- > 0;) {
    strides_[i] = cartesian_size_;
    cartesian_size_ *= spec.parameters[i].values.size();
  }
  for (const Expression& constraint : spec.constraints) {
    if (!has_device_ && spec.reads_device(constraint)) continue;
    std::size_t depth = strides_.size();
    while (depth > 0 && !constraint.reads(depth - 1)) --depth;
    constraints_[depth].push_back(&constraint);
  }
}

Configuration Space::configuration(Point point) const {
  Configuration values;
  for (std::size_t i = 0; i < strides_.size(); ++i) {
    const std::vector<Value>& choices = spec_->parameters[i].values;
    values.push_back(choices[point / strides_[i] % choices.size()]);
  }
  return values;
}

std::optional<Point> Space::find(const Configuration& configuration) const {
  Point point = 0;
  for (std::size_t i = 0; i < strides_.size(); ++i) {
    const auto position = position_of(spec_->parameters[i], configuration[i]);
    if (!position) return std::nullopt;
    point += *position * strides_[i];
  }
  return point;
}

const Expression* Space::violated(const Configuration& configuration) const {
  std::vector<Bindings> contexts = contexts_;
  for (Bindings& bindings : contexts) std::ranges::copy(configuration, bindings.begin());
  std::exception_ptr error;
  for (const auto& constraints : constraints_) {
    if (const Expression* found = first_violated(constraints, contexts, error)) return found;
  }
  if (error) std::rethrow_exception(error);
  return nullptr;
}

void Space::for_each(const std::function<bool(Point)>& visit, Point first) const {
  Walk(*this, visit, first, {}).descend();
}

std::uint64_t Space::count(std::uint64_t limit, std::span<const Space> others) const {
  // The last parameters, where no constraint reads them, only multiply the count.
  Pins pins(strides_.size());
  std::uint64_t alike = 1, valid = 0;
  for (std::size_t depth = pins.size(); depth > 0 && constraints_[depth].empty(); --depth) {
    pins[depth - 1] = 0;
    alike *= spec_->parameters[depth - 1].values.size();
  }
  const std::function<bool(Point)> add = [&](Point point) {
    if (std::ranges::none_of(others, [&](const Space& s) { return s.contains(point); }))
      valid += alike;
    return valid < limit;
  };
  Walk(*this, add, 0, pins).descend();
  return std::min(valid, limit);
}

Space::Pins Space::default_pins() const {
  Pins pins;
  for (const Parameter& parameter : spec_->parameters) {
    pins.emplace_back();
    if (!parameter.default_value) continue;
    if (!has_device_ && spec_->reads_device(*parameter.default_value)) continue;
    const Value value = parameter.default_value->evaluate(contexts_[0]);
    pins.back() = position_of(parameter, value);
    if (!pins.back()) {
      parameter.default_value->fail(
          "the default " + to_text(value) + " is not among the values of '" + parameter.name + "'",
          contexts_[0]);
    }
  }
  return pins;
}

std::optional<Point> Space::default_point() const {
  const Pins pins = default_pins();
  std::optional<Point> found;
  const std::function<bool(Point)> take_first = [&](Point point) {
    found = point;
    return false;
  };
  Walk(*this, take_first, 0, pins).descend();
  if (found || count(1) == 0) return found;

  Bindings bindings = contexts_[0];
  for (std::size_t i = 0; i < pins.size(); ++i) {
    bindings[i] = spec_->parameters[i].values[pins[i].value_or(0)];
  }
  const Expression& constraint = *violated({bindings.data(), bindings.data() + pins.size()});
  NamedValues read;
  for (const auto& [slot, name] : constraint.variables()) read.emplace_back(name, bindings[slot]);
  throw InputError(spec_->default_origin + ": the default breaks the constraint `" +
                   constraint.text() + "`, with " + to_text(read));
}

std::vector<WorkloadGroup> group_workloads(const Spec& spec, const NamedValues& device) {
  std::vector<WorkloadGroup> groups;
  std::map<NamedValues, std::size_t> positions;
  for (const Workload& workload : spec.workloads) {
    if (spec.unmet_requirement(workload, device) != nullptr) continue;
    NamedValues key;
    for (std::size_t i = 0; i < spec.axes.size(); ++i) {
      if (spec.axes[i].match != Match::scored) key.emplace_back(spec.axes[i].name, workload[i]);
    }
    const auto [position, is_new] = positions.emplace(key, groups.size());
    if (is_new) groups.push_back({std::move(key)});
    groups[position->second].workloads.push_back(workload);
  }
  return groups;
}

std::uint64_t count_valid_anywhere(const Spec& spec, const NamedValues& device) {
  // Workloads that agree on all that the constraints read have the same space.
  std::set<Workload> distinct;
  std::vector<Space> earlier;
  std::uint64_t valid = 0;
  for (const Workload& workload : spec.workloads) {
    if (spec.unmet_requirement(workload, device) != nullptr) continue;
    Workload read;
    for (std::size_t i = 0; i < workload.size(); ++i) {
      const auto reads_axis = [&](const Expression& e) { return e.reads(spec.axis_slot(i)); };
      if (std::ranges::any_of(spec.constraints, reads_axis)) read.push_back(workload[i]);
    }
    if (!distinct.insert(read).second) continue;
    const Space space(spec, {workload}, device);
    valid += space.count(UINT64_MAX, earlier);
    earlier.push_back(space);
  }
  return valid;
}

}  // namespace tunewright
