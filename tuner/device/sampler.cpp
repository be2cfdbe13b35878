#include "tuner/device/sampler.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "tuner/judge/statistics.h"
#include "tuner/judge/status.h"
#include "tuner/support/errors.h"

namespace tunewright::inline device {
namespace {

constexpr int kMostRetries = 5;
constexpr double kFirstSpinSeconds = 0.05;
// One time-out may be a stalled host. Two mean that the work itself waits for the device.
constexpr int kTimeoutsToDropGate = 2;
// A sample's readings add up to this many ticks, so that one tick is under half a percent of them.
constexpr double kTicksPerSample = 256;
constexpr std::size_t kMostReadings = 64;

// Rounding to ticks moves a reading by less than one. What lies further out was disturbed.
double mean_near_median(std::vector<double> seconds, double tick) {
  const double centre = median(seconds);
  std::erase_if(seconds, [&](double value) { return std::abs(value - centre) > 2.5 * tick; });
  if (seconds.empty()) return centre;
  return std::accumulate(seconds.begin(), seconds.end(), 0.0) / static_cast<double>(seconds.size());
}

// 0 if all are.
double shortest_but_zero(std::vector<double> seconds) {
  std::erase(seconds, 0.0);
  return seconds.empty() ? 0 : std::ranges::min(seconds);
}

// A few readings may be zero: a tick falls into the work as often as the work is long.
void require_ticks(const std::vector<double>& seconds) {
  const auto zeros = static_cast<std::size_t>(std::ranges::count(seconds, 0.0));
  if (4 * zeros <= 3 * seconds.size()) return;
  throw EnvironmentError(fmt::format(
      "the device's clock read zero for {} of {} launches, so it is too coarse to time this "
      "workload; tune a larger one",
      zeros, seconds.size()));
}

}  // namespace

Reading Sampler::read(const Work& work, bool gated) {
  if (work.restore) work.restore();
  if (work.cold) {
    timer_.reset_persisting_lines();
    timer_.flush_cache(timer_.cache_bytes());
    timer_.clean_cache(timer_.cache_bytes());
  }
  // Steps of the golden ratio spread any run of readings evenly over a tick.
  phase_ = std::fmod(phase_ + std::numbers::phi, 1.0);
  timer_.start(gated, phase_ * tick_seconds_);
  try {
    work.launch();
  } catch (...) {
    timer_.stop();
    throw;
  }
  return timer_.stop();
}

double Sampler::read_until_sound(const Work& work, WorkHistory& history, Conditions& conditions) {
  for (int retries = 0;;) {
    const bool gated = history.gate_timeouts < kTimeoutsToDropGate;
    const Reading reading = read(work, gated);
    if (gated) history.gate_timeouts = reading.gate_timed_out ? history.gate_timeouts + 1 : 0;
    if (gated && reading.gate_timed_out) continue;

    const double clock = reading.clock_ratio.value_or(1);
    const bool usable = std::isfinite(reading.seconds) && reading.seconds >= 0;
    const bool slowed = clock < Conditions::kThrottledBelow * usual_clock_;
    if ((!usable || slowed) && retries < kMostRetries) {
      // An idle card raises its clock only under work. A hot one cools under work this light.
      timer_.spin(kFirstSpinSeconds * ++retries);
      continue;
    }
    if (!usable) throw VariantFailure(Status::launch_failed, "the device gave no usable time");
    usual_clock_ = slowed ? clock : std::clamp(clock, usual_clock_, 1.0);
    conditions.merge({reading.clock_ratio, !gated});
    return reading.seconds;
  }
}

Sample Sampler::take(const Work& work, WorkHistory& history) {
  // A first launch may load its module, which waits for the device: behind the gate, for ever.
  if (!history.warmed_up) read(work, false);
  history.warmed_up = true;

  Conditions conditions;
  std::vector<double> seconds;
  // By the median, so that one disturbed reading does not end the sample.
  const auto is_enough = [&] {
    return median(seconds) * static_cast<double>(seconds.size()) >= kTicksPerSample * tick_seconds_;
  };
  do {
    seconds.push_back(read_until_sound(work, history, conditions));
    // Beside a zero, any other reading shows the true tick, whatever the device says of it.
    if (std::ranges::min(seconds) == 0)
      tick_seconds_ = std::max(stated_tick_seconds_, shortest_but_zero(seconds));
  } while (!is_enough() && seconds.size() < kMostReadings);
  require_ticks(seconds);
  return {mean_near_median(std::move(seconds), tick_seconds_), conditions};
}

}  // namespace tunewright::inline device
