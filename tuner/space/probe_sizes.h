// The other workloads on which a winner is checked.
#pragma once

#include <functional>
#include <set>
#include <vector>

#include "tuner/spec/spec.h"

namespace tunewright::inline space {

// Whether the spec's buffers can have any size but the tuned one: data from files cannot.
bool is_resizable(const Spec& spec);

// Of all buffers but those of `size: query`. Throws ExpressionError.
double buffer_bytes(const Spec& spec, const Bindings& bindings);

// The spec's `verify.workloads` that the same variant serves, and the scored values that
// --workload left out.
std::vector<Workload> stated_probes(const Spec& spec, const Workload& tuned);

// The stated ones, and the far end of each nearest axis: all that other workloads have a say in.
std::vector<Workload> farthest_probes(const Spec& spec, const Workload& tuned);

// The values of one numeric axis that are worth a check, while the others stay as they were tuned.
// A value that is not allowed moves to the next that is, so `n % 4 == 0` gets its multiples.
class AxisProbes {
 public:
  using Allowed = std::function<bool(const Workload&)>;

  AxisProbes(const Spec& spec, Workload tuned, std::size_t axis);

  double tuned() const { return sign_ * size_; }
  bool sizes_a_buffer() const { return sizes_a_buffer_; }
  Workload at(double value) const;

  // 0, 1, half the tuned value (a sixteenth of a large size) and one less than it; all below it if
  // they are few. For an axis that sizes a buffer, also small odd sizes, a power of two, and each
  // likely tile of the configuration plus or minus 1.
  std::set<double> small_values(const Configuration& configuration, const Allowed& allowed) const;

  // The steps by which to look for the far end of a span, the farthest first: four times the tuned
  // value, or half way to the next tuned one. Each has a round value and an odd one.
  std::size_t step_count() const { return steps_.size(); }
  std::set<double> step(std::size_t i, const Allowed& allowed) const;

 private:
  double reach(const Spec& spec) const;
  std::optional<double> allowed_from(double wanted, double direction, const Allowed& allowed) const;

  Workload workload_;
  std::size_t axis_;
  bool is_float_;
  bool sizes_a_buffer_;
  // All else here is about magnitudes, so that a negative value is probed like a positive one.
  double sign_;
  double size_;
  std::set<double> strides_;  // of which the allowed values may be multiples
  std::vector<std::vector<double>> steps_;
};

}  // namespace tunewright::inline space
