#pragma once

#include <nanobind/nanobind.h>

#include <vector>

#include "tuner/worker/served_reference.h"

namespace tunewright::python {

// Gives `function` a list with a tuple for each argument: its name, role, NumPy type and lanes, and
// a bytearray that it may write to. Floats that NumPy lacks go as float32, and what it changes in
// them is rounded back. It returns an error's text, or None. Any thread may call this.
void call_reference(nanobind::handle function, std::vector<ServedArgument>& arguments);

}  // namespace tunewright::python
