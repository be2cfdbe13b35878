#pragma once

#include <vector>

#include "tuner/device/call.h"
#include "tuner/spec/spec.h"

namespace tunewright::inline device {

// These throw ExpressionError or InputError, with the spec's line.
DataType type_of(const Argument& argument, const Bindings& bindings);
std::vector<BoundArgument> bind_arguments(const Spec& spec, const Bindings& bindings);
std::vector<LaunchShape> bind_launch(const Spec& spec, const std::optional<Launch>& launch,
                                     Bindings bindings);

// Empty unless the workload was captured, and this argument with it.
std::filesystem::path captured_file(const Spec& spec, const Argument& argument,
                                    const Workload& workload);

std::vector<BoundArgument> bind_arguments(const Spec& spec, const Rival& rival,
                                          const Bindings& bindings);

// Those that the function takes. The setup's end with its seed.
std::vector<BoundArgument> bind_arguments(const Spec& spec, const HostFunction& function,
                                          const Bindings& bindings);
std::vector<BoundArgument> bind_setup_arguments(const Spec& spec, const Bindings& bindings);

// What turns a time into the spec's objective.
double bind_time_weight(const Spec& spec, const Bindings& bindings);

}  // namespace tunewright::inline device
