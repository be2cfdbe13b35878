#pragma once

#include <nanobind/nanobind.h>

#include <vector>

#include "tuner/api/load.h"

namespace tunewright::python {

// What `tunewright.load` returns.
class Kernel {
 public:
  explicit Kernel(LoadedKernel loaded);

  // Raises TypeError, ValueError, or RuntimeError for a launch that fails.
  void call(const nanobind::args& arguments, const nanobind::kwargs& keywords) const;

  // Such as "scale(y, x, a, n)".
  std::string describe() const;

 private:
  class Call;

  LoadedKernel loaded_;
  std::vector<std::size_t> given_;  // the positions of the parameters that the caller passes
};

}  // namespace tunewright::python
