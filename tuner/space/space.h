#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "tuner/spec/spec.h"

namespace tunewright::inline space {

// A configuration's position in the cross product of the parameters. The last varies fastest.
using Point = std::uint64_t;

class Component;
struct Diagram;

struct SpaceSize {
  std::uint64_t valid = 0;
  bool estimated = false;  // by sampling, since counting would take long
};

// The configurations of a spec that satisfy its constraints on every one of some workloads.
// A constraint that cannot be evaluated is an error only where no other rules the point out, so
// `b != 0` guards `a % b == 0` in whatever order they stand.
// A space and its copies share what they have worked out, so they belong to one thread.
class Space {
 public:
  // With an empty `device`, constraints and defaults that read one are skipped.
  Space(const Spec& spec, const std::vector<Workload>& workloads, const NamedValues& device);

  std::uint64_t cartesian_size() const { return cartesian_size_; }
  Configuration configuration(Point point) const;
  std::optional<Point> find(const Configuration& configuration) const;

  // The same, but only if it satisfies the constraints.
  std::optional<Point> find_valid(const Configuration& configuration) const {
    const std::optional<Point> point = find(configuration);
    return point && contains(*point) ? point : std::nullopt;
  }
  bool contains(Point point) const { return violated(configuration(point)) == nullptr; }
  const Expression* violated(const Configuration& configuration) const;

  // Visits valid points from `first` upwards, until `visit` returns false.
  void for_each(const std::function<bool(Point)>& visit, Point first = 0) const;

  // How many are valid, counting no further than `limit`. An estimate where counting takes long.
  std::uint64_t count(std::uint64_t limit = UINT64_MAX) const;

  // All valid points in ascending order. Nothing if there are more, or finding them takes long.
  std::optional<std::vector<Point>> list(std::size_t limit) const;

  // A valid point that depends only on the arguments; nothing if none is found. It is uniform where
  // the space can be counted, and else close to that. Spaces of one spec mostly draw the same
  // points as far as they overlap, so their workloads share compiles.
  std::optional<Point> sample(std::uint64_t seed, std::uint64_t draw) const;

  // The spec's default; parameters that it leaves out take their first valid values. Nothing if the
  // space is empty. Where the stated default cannot serve these workloads and the spec has a
  // reference, the first valid point stands in for it. Else such a default throws InputError.
  std::optional<Point> default_point() const;
  bool is_stand_in(Point default_point) const;

 private:
  class AscendingWalk;
  class Union;
  friend SpaceSize count_valid_anywhere(const Spec& spec, const NamedValues& device);

  std::vector<Component>& components() const;
  std::vector<const Diagram*> diagrams(std::uint64_t limit) const;
  void report_errors(std::span<const Diagram* const> diagrams) const;
  std::optional<std::size_t> default_position(const Parameter& parameter) const;

  const Spec* spec_;
  bool has_device_;
  std::vector<Bindings> contexts_;  // one for each workload
  std::vector<const Expression*> constraints_;
  mutable std::shared_ptr<std::vector<Component>> components_;  // made when first needed
  std::vector<std::uint64_t> strides_;
  std::uint64_t cartesian_size_ = 1;
};

// The workloads that share one winner: they differ only in `scored` axes.
struct WorkloadGroup {
  NamedValues key;  // the other axes
  std::vector<Workload> workloads;
};

// Leaves out the workloads that fail `requires`.
std::vector<WorkloadGroup> group_workloads(const Spec& spec, const NamedValues& device);

// The number of configurations that are valid for at least one workload.
SpaceSize count_valid_anywhere(const Spec& spec, const NamedValues& device);

}  // namespace tunewright::inline space
