#pragma once

#include <chrono>

namespace tunewright::inline support {

// Monotonic, and the same in every process of a machine.
inline double now_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace tunewright::inline support
