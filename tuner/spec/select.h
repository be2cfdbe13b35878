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

// The spec's workloads that have these values. Scored axes keep theirs. `origin` starts the
// InputError for values that do not fit the spec's axes.
std::vector<Workload> workloads_with(const Spec& spec, const NamedValues& values,
                                     const std::string& origin);

// In place of the spec's, and of any that the tuner would choose.
void use_workloads(Spec& spec, std::vector<Workload> chosen);

// Throws InputError, since results and caches know a kernel by its name alone.
void require_distinct_names(std::span<const Spec> specs);

}  // namespace tunewright::inline spec
