#pragma once

#include <span>
#include <string>
#include <vector>

#include "tuner/spec/spec.h"

namespace tunewright::inline spec {

// Each choice is `AXIS=VALUE[,VALUE]...`, and replaces that axis's values in every spec that has
// it. A value that the spec lists keeps only the workloads that it stands in there. Throws
// InputError.
void choose_workloads(std::span<Spec> specs, const std::vector<std::string>& choices);

// Throws InputError, since results and caches know a kernel by its name alone.
void require_distinct_names(std::span<const Spec> specs);

}  // namespace tunewright::inline spec
