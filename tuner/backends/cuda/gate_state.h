#pragma once

#include <cstdint>

namespace tunewright::inline cuda_backend {

// Host memory that the timing kernels read and write.
struct GateState {
  std::uint32_t open;
  std::uint32_t timed_out;
  std::uint32_t khz_before;
  std::uint32_t khz_after;
};

}  // namespace tunewright::inline cuda_backend
