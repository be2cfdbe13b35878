#include <algorithm>

#include "tuner/space/component.h"
#include "tuner/space/space.h"
#include "tuner/support/errors.h"

namespace tunewright::inline space {

// Binds the parameters in the spec's order, which may be the worst one for pruning. So it takes
// only values with which the parameter's component, searched in its own order, has a valid
// combination.
class Space::AscendingWalk {
 public:
  AscendingWalk(const Space& space, const std::function<bool(Point)>& visit, Point first, Box box)
      : space_(space), visit_(visit), first_(first), box_(std::move(box)) {}

  void run() {
    const auto is_possible = [&](Component& part) { return part.find(box_).has_value(); };
    if (std::ranges::all_of(space_.components(), is_possible)) descend(0, 0);
  }

 private:
  // Returns false once the visitor has had enough.
  bool descend(std::size_t depth, Point point) {
    if (depth == box_.size()) return !space_.contains(point) || visit_(point);
    const Run whole = box_[depth];
    const std::uint64_t stride = space_.strides_[depth];
    std::uint64_t from = point < first_ ? (first_ - point) / stride : 0;
    for (from = std::max<std::uint64_t>(from, whole.first); from <= whole.last;) {
      const std::optional<std::uint32_t> position =
          whole.size() == 1 ? whole.first
                            : least(depth, {static_cast<std::uint32_t>(from), whole.last});
      if (!position) break;
      box_[depth] = {*position, *position};
      if (!descend(depth + 1, point + *position * stride)) return false;
      from = *position + 1;
    }
    box_[depth] = whole;
    return true;
  }

  std::optional<std::uint32_t> least(std::size_t parameter, Run run) {
    Component& component = *std::ranges::find_if(
        space_.components(), [&](const Component& part) { return part.has(parameter); });
    const std::size_t choices = space_.spec_->parameters[parameter].values.size();
    std::optional<std::uint32_t> best;
    for (box_[parameter] = run;; box_[parameter] = {run.first, (run.first + *best - 1) / 2}) {
      if (const std::optional<std::uint64_t> offset = component.find(box_)) {
        best = static_cast<std::uint32_t>(*offset / space_.strides_[parameter] % choices);
      } else {
        run.first = box_[parameter].last + 1;
      }
      if (!best || best == run.first) return best;
    }
  }

  const Space& space_;
  const std::function<bool(Point)>& visit_;
  Point first_;
  Box box_;
};

void Space::for_each(const std::function<bool(Point)>& visit, Point first) const {
  if (first < cartesian_size_) AscendingWalk(*this, visit, first, whole_box(*spec_)).run();
}

std::optional<Point> Space::default_point() const {
  Box box = whole_box(*spec_);
  Point stated = 0;
  for (std::size_t i = 0; i < box.size(); ++i) {
    const std::optional<std::size_t> position = default_position(spec_->parameters[i]);
    if (!position) continue;
    box[i].first = box[i].last = static_cast<std::uint32_t>(*position);
    stated += *position * strides_[i];
  }
  const Expression* broken = violated(configuration(stated));
  if (broken == nullptr) return stated;

  std::optional<Point> found;
  const std::function<bool(Point)> take_first = [&](Point point) {
    found = point;
    return false;
  };
  AscendingWalk(*this, take_first, 0, box).run();
  if (found) return found;
  for_each(take_first);
  const bool depends_on_workload = spec_->reads_workload(*broken);
  if (!found || (depends_on_workload && spec_->reference)) return found;

  Bindings bindings = contexts_[0];
  std::ranges::copy(configuration(stated), bindings.begin());
  NamedValues read;
  for (const auto& [slot, name] : broken->variables()) read.emplace_back(name, bindings[slot]);
  throw InputError(
      spec_->default_origin + ": the default breaks the constraint `" + broken->text() +
      "`, with " + to_text(read) +
      (depends_on_workload ? ". With a 'reference', that workload is tuned all the same" : ""));
}

bool Space::is_stand_in(Point default_point) const {
  const Configuration values = configuration(default_point);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Parameter& parameter = spec_->parameters[i];
    const std::optional<std::size_t> stated = default_position(parameter);
    if (stated && parameter.values[*stated] != values[i]) return true;
  }
  return false;
}

}  // namespace tunewright::inline space
