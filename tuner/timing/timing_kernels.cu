// One thread runs each of these.
#include "tuner/timing/gate_state.h"

using tunewright::GateState;

namespace {

__device__ std::uint64_t nanoseconds() {
  std::uint64_t now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

__device__ std::uint64_t wait_until(std::uint64_t time) {
  std::uint64_t now = nanoseconds();
  while (now < time) now = nanoseconds();
  return now;
}

// The global timer may tick only once a microsecond, so cycles are counted from tick to tick.
__device__ std::uint32_t measure_khz() {
  constexpr std::uint64_t kNanoseconds = 10'000;
  const std::uint64_t begin = wait_until(nanoseconds() + 1);
  const long long first_cycle = clock64();
  const std::uint64_t end = wait_until(begin + kNanoseconds);
  return static_cast<std::uint32_t>((clock64() - first_cycle) * 1'000'000 / (end - begin));
}

}  // namespace

extern "C" __global__ void tunewright_gate(volatile GateState* state, std::uint64_t patience_ns) {
  const std::uint64_t deadline = nanoseconds() + patience_ns;
  while (state->open == 0) {
    if (nanoseconds() > deadline) {
      state->timed_out = 1;
      break;
    }
  }
  state->khz_before = measure_khz();
}

extern "C" __global__ void tunewright_clock(GateState* state) { state->khz_after = measure_khz(); }
