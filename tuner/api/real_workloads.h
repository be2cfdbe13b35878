// Workloads and inputs that come from a running program. Both functions throw InputError.
#pragma once

#include "tuner/spec/spec.h"
#include "tuner/support/progress.h"

namespace tunewright::inline api {

// Gives each spec the workloads and the inputs that its launcher saved in $TUNEWRIGHT_CAPTURE.
void use_captures(std::span<Spec> specs, const std::filesystem::path& folder,
                  const Listener& listener);

// Gives each spec the `most` workloads that the logs of look-ups have most often, in that order.
void use_logged_workloads(std::span<Spec> specs, const std::vector<std::filesystem::path>& logs,
                          std::size_t most, const Listener& listener);

}  // namespace tunewright::inline api
