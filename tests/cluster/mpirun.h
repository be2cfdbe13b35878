#pragma once

#include <string>

#include "tests/support/project.h"
#include "tuner/device/toolchain.h"

namespace tunewright {

// Jobs that share a TMPDIR can remove each other's folder in it.
inline Command mpirun(const fs::path& folder) {
  return {"TMPDIR=" + folder.string(),
          "XDG_CACHE_HOME=cache",
          "mpirun",
          "--allow-run-as-root",
          "--oversubscribe",
          "--bind-to",
          "none"};
}

// Ranks that run `tune spec.yaml --db results.db --json`, with these variables.
inline Command tuning_ranks(int count, const Command& variables = {}) {
  return Command{"-n", std::to_string(count), "env"} + variables +
         Command{tunewright_program(), "tune", "spec.yaml", "--db", "results.db", "--json"};
}

}  // namespace tunewright
