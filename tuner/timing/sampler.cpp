#include "tuner/timing/sampler.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <thread>

#include "tuner/judge/status.h"

namespace tunewright {
namespace {

constexpr double kThrottledBelow = 0.75;
constexpr int kMostRetries = 5;
constexpr double kFirstPauseSeconds = 0.05;
// One time-out may be a stalled host. Two mean that the work itself waits for the device.
constexpr int kTimeoutsToDropGate = 2;
constexpr double kShortestSeconds = 1e-9;

}  // namespace

void Timer::pause(double seconds) {
  std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
}

Reading Sampler::read(const Work& work, bool gated) {
  if (work.restore) work.restore();
  if (work.cold) timer_.flush_cache(timer_.cache_bytes());
  timer_.start(gated);
  try {
    work.launch();
  } catch (...) {
    timer_.stop();
    throw;
  }
  return timer_.stop();
}

Sample Sampler::take(const Work& work, WorkHistory& history) {
  // A first launch may load its module, which waits for the device: behind the gate, for ever.
  if (!history.warmed_up) read(work, false);
  history.warmed_up = true;

  for (int retries = 0;;) {
    const bool gated = history.gate_timeouts < kTimeoutsToDropGate;
    const Reading reading = read(work, gated);
    if (gated) history.gate_timeouts = reading.gate_timed_out ? history.gate_timeouts + 1 : 0;
    if (gated && reading.gate_timed_out) continue;

    const bool usable = std::isfinite(reading.seconds) && reading.seconds >= 0;
    const bool slowed = reading.clock_ratio < kThrottledBelow * usual_clock_;
    if ((!usable || slowed) && retries < kMostRetries) {
      timer_.pause(kFirstPauseSeconds * ++retries);
      continue;
    }
    if (!usable) throw VariantFailure(Status::launch_failed, "the device gave no usable time");
    usual_clock_ =
        slowed ? reading.clock_ratio : std::clamp(reading.clock_ratio, usual_clock_, 1.0);
    return {std::max(reading.seconds, kShortestSeconds), reading.clock_ratio < kThrottledBelow};
  }
}

}  // namespace tunewright
