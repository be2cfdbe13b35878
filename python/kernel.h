#pragma once

#include <nanobind/nanobind.h>

#include <vector>

#include "tuner/api/load.h"

namespace tunewright::python {

// What `tunewright.load` returns.
class Kernel {
 public:
  explicit Kernel(LoadedKernel loaded);

  // The type's `tp_call`, which is quicker than a method. It raises TypeError or ValueError, or
  // RuntimeError for a launch that fails.
  static PyObject* call(PyObject* self, PyObject* arguments, PyObject* keywords);

  // Such as "scale(y, x, a, n)".
  std::string describe() const;

 private:
  class Call;

  LoadedKernel loaded_;
  std::vector<std::size_t> given_;  // the positions of the parameters that the caller passes
};

}  // namespace tunewright::python
