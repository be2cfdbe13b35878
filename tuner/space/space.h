#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "tuner/spec/spec.h"

namespace tunewright {

// A configuration's position in the cross product of the parameters. The last varies fastest.
using Point = std::uint64_t;

// The configurations of a spec that satisfy its constraints on every one of some workloads.
// A constraint that cannot be evaluated is an error only where no other rules the point out, so
// `b != 0` guards `a % b == 0` in whatever order they stand.
class Space {
 public:
  // With an empty `device`, constraints and defaults that read one are skipped.
  Space(const Spec& spec, const std::vector<Workload>& workloads, const NamedValues& device);

  std::uint64_t cartesian_size() const { return cartesian_size_; }
  Configuration configuration(Point point) const;
  std::optional<Point> find(const Configuration& configuration) const;

  bool contains(Point point) const { return violated(configuration(point)) == nullptr; }
  const Expression* violated(const Configuration& configuration) const;

  // Visits valid points from `first` upwards, until `visit` returns false.
  void for_each(const std::function<bool(Point)>& visit, Point first = 0) const;

  // How many are valid and in none of `others`, counting no further than `limit`.
  std::uint64_t count(std::uint64_t limit = UINT64_MAX, std::span<const Space> others = {}) const;

  // The spec's default; parameters that it leaves out take their first valid values. Nothing if the
  // space is empty. Throws InputError where a stated default lies outside the space.
  std::optional<Point> default_point() const;

 private:
  class Walk;
  using Pins = std::vector<std::optional<std::size_t>>;

  Pins default_pins() const;

  const Spec* spec_;
  bool has_device_;
  std::vector<Bindings> contexts_;  // one for each workload
  // By the number of leading parameters that must be bound to evaluate them.
  std::vector<std::vector<const Expression*>> constraints_;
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
std::uint64_t count_valid_anywhere(const Spec& spec, const NamedValues& device);

}  // namespace tunewright
