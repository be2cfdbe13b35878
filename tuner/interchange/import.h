#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tuner/interchange/recorded_sweep.h"
#include "tuner/store/imports.h"

namespace tunewright::inline interchange {

// The sweep must have its kernel and device. `source` says where it came from.
ImportedRun as_imported_run(const RecordedSweep& sweep, const std::string& source);

// Each choice is `AXIS=VALUE`. Throws InputError.
NamedValues parse_workload(const std::vector<std::string>& choices);

}  // namespace tunewright::inline interchange
