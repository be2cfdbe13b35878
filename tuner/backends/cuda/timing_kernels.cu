// One thread runs each of these, but for the last.
#include "tuner/backends/cuda/gate_state.h"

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

__device__ void wait_cycles(long long cycles) {
  for (const long long end = clock64() + cycles; clock64() < end;) {
  }
}

}  // namespace

// Measuring the clock ends on a tick of the timer that stamps events. Without the delay, work would
// always start at the same point of a tick, and its time would always be rounded the same way.
extern "C" __global__ void tunewright_gate(volatile GateState* state, std::uint64_t patience_ns,
                                           std::uint64_t delay_ns) {
  const std::uint64_t deadline = nanoseconds() + patience_ns;
  while (state->open == 0) {
    if (nanoseconds() > deadline) {
      state->timed_out = 1;
      break;
    }
  }
  const std::uint32_t khz = measure_khz();
  wait_cycles(static_cast<long long>(delay_ns * khz / 1'000'000));
  state->khz_before = khz;
}

extern "C" __global__ void tunewright_clock(GateState* state) { state->khz_after = measure_khz(); }

extern "C" __global__ void tunewright_spin(long long cycles) { wait_cycles(cycles); }

// The words are all zero, so nothing is ever stored. The store keeps the compiler from knowing
// that.
extern "C" __global__ void tunewright_read_through(uint4* words, std::uint64_t count) {
  unsigned seen = 0;
  for (std::uint64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count;
       i += std::uint64_t{gridDim.x} * blockDim.x) {
    const uint4 word = words[i];
    seen |= word.x | word.y | word.z | word.w;
  }
  if (seen != 0) words->x = seen;
}
