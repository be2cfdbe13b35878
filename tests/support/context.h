#pragma once

#include "tuner/api/api.h"

namespace tunewright {

// For tests that only read specs and ask back ends. It cannot start workers.
inline const Context& test_context() {
  static const Context context(standard_backends(), {}, {});
  return context;
}

inline Spec read_test_spec(const fs::path& file) { return test_context().read_spec(file); }

}  // namespace tunewright
