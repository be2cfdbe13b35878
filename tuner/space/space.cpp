#include "tuner/space/space.h"

#include <algorithm>
#include <exception>

#include "tuner/space/component.h"

namespace tunewright::inline space {
namespace {

std::optional<std::size_t> position_of(const Parameter& parameter, const Value& wanted) {
  const auto found = std::ranges::find_if(parameter.values, [&](const Value& value) {
    return compare(Operator::equal, value, wanted);
  });
  if (found == parameter.values.end()) return std::nullopt;
  return found - parameter.values.begin();
}

bool is_empty(const Diagram* diagram) { return diagram->complete && diagram->found == 0; }

}  // namespace

Space::Space(const Spec& spec, const std::vector<Workload>& workloads, const NamedValues& device)
    : spec_(&spec), has_device_(!device.empty()), strides_(spec.parameters.size()) {
  for (const Workload& workload : workloads) contexts_.push_back(spec.bind({}, workload, device));
  for (std::size_t i = strides_.size(); i-- > 0;) {
    strides_[i] = cartesian_size_;
    cartesian_size_ *= spec.parameters[i].values.size();
  }
  for (const Expression& constraint : spec.constraints) {
    if (has_device_ || !spec.reads_device(constraint)) constraints_.push_back(&constraint);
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
  for (const Expression* constraint : constraints_) {
    for (const Bindings& bindings : contexts) {
      try {
        if (!constraint->holds(bindings)) return constraint;
      } catch (const ExpressionError&) {
        if (!error) error = std::current_exception();
      }
    }
  }
  if (error) std::rethrow_exception(error);
  return nullptr;
}

std::uint64_t Space::count(std::uint64_t limit) const {
  const std::vector<const Diagram*> parts = diagrams(limit);
  if (std::ranges::any_of(parts, is_empty)) return 0;
  std::uint64_t valid = 1;
  for (const Diagram* part : parts) valid *= std::max<std::uint64_t>(part->found, 1);
  for (std::size_t i = 0; i < parts.size() && valid < limit; ++i) {
    if (parts[i]->complete) continue;
    const std::uint64_t found = std::max<std::uint64_t>(parts[i]->found, 1);
    const double estimate = components()[i].estimate_count(Component::kQuickSteps / 2);
    valid = valid / found * std::max(found, static_cast<std::uint64_t>(estimate));
  }
  return std::min(valid, limit);
}

std::optional<std::vector<Point>> Space::list(std::size_t limit) const {
  const std::vector<const Diagram*> parts = diagrams(limit);
  if (std::ranges::any_of(parts, is_empty)) return std::vector<Point>();
  if (!std::ranges::all_of(parts, &Diagram::complete) || count() > limit) return std::nullopt;
  std::vector<Point> points{0};
  for (const Diagram* part : parts) {
    const std::vector<std::uint64_t> offsets = part->offsets();
    std::vector<Point> longer;
    longer.reserve(points.size() * offsets.size());
    for (const Point point : points) {
      for (const std::uint64_t offset : offsets) longer.push_back(point + offset);
    }
    points = std::move(longer);
  }
  std::ranges::sort(points);
  return points;
}

std::optional<Point> Space::sample(std::uint64_t seed, std::uint64_t draw) const {
  Point point = 0;
  for (std::size_t i = 0; i < components().size(); ++i) {
    const std::optional<std::uint64_t> offset = components()[i].draw(scramble(seed, i), draw);
    if (!offset) return std::nullopt;
    point += *offset;
  }
  contains(point);  // throws where a constraint is an error
  return point;
}

std::vector<Component>& Space::components() const {
  if (!components_) {
    components_ = std::make_shared<std::vector<Component>>(
        split_into_components(*spec_, constraints_, contexts_, strides_));
  }
  return *components_;
}

std::vector<const Diagram*> Space::diagrams(std::uint64_t limit) const {
  std::vector<const Diagram*> parts;
  for (Component& component : components()) parts.push_back(&component.diagram(limit));
  report_errors(parts);
  return parts;
}

void Space::report_errors(std::span<const Diagram* const> diagrams) const {
  Point point = 0;
  for (const Diagram* part : diagrams) {
    if (!part->first) return;
    point += part->undecided.value_or(*part->first);
  }
  contains(point);
}

std::optional<std::size_t> Space::default_position(const Parameter& parameter) const {
  if (!parameter.default_value) return std::nullopt;
  if (!has_device_ && spec_->reads_device(*parameter.default_value)) return std::nullopt;
  const Value value = parameter.default_value->evaluate(contexts_[0]);
  if (const auto position = position_of(parameter, value)) return position;
  parameter.default_value->fail(
      "the default " + to_text(value) + " is not among the values of '" + parameter.name + "'",
      contexts_[0]);
}

}  // namespace tunewright::inline space
