// A device that does what no emulator and few real cards will do on demand.
#pragma once

#include <cmath>
#include <deque>
#include <random>

#include "tuner/device/timer.h"

namespace tunewright {

// It has a cache, a clock that follows a script, events that tick, and modules that load on first
// use.
struct ScriptedTimer : Timer {
  static constexpr double kCold = 10, kWarm = 2, kWriteBack = 3, kStalled = 1000;

  std::size_t cache_bytes() const override { return l2_bytes; }
  void reset_persisting_lines() override { persisting = false; }

  void flush_cache(std::size_t bytes) override {
    cached = cached && (persisting || bytes < l2_bytes);
    dirty = true;
  }

  void clean_cache(std::size_t bytes) override { dirty = dirty && bytes < l2_bytes; }

  void spin(double seconds) override {
    reading.seconds += seconds;
    if (seconds < 1e-3) return;
    ++long_spins;
    idle = false;
  }

  // As on a real card, the gate ends on a tick.
  void start(bool with_gate, double delay_seconds) override {
    gated = with_gate;
    started = delay_seconds + std::uniform_real_distribution(0.0, start_jitter)(random);
    reading = {};
  }

  Reading stop() override {
    gated = false;
    ++readings;
    reading.clock_ratio = idle ? 0.2 : clocks.front();
    reading.seconds /= *reading.clock_ratio;
    if (clocks.size() > 1) clocks.pop_front();
    if (tick > 0) {
      reading.seconds =
          tick * (std::floor((started + reading.seconds) / tick) - std::floor(started / tick));
    }
    return reading;
  }

  // Of a kernel that only reads its data.
  void launch() {
    // Loading a module, like synchronising, waits for a device that waits for the gate.
    if (gated && (!loaded || synchronises)) {
      ++deadlocks;
      reading = {kStalled, 1, true};
    }
    reading.seconds += (cached ? kWarm : kCold) + (dirty ? kWriteBack : 0);
    loaded = cached = true;
    dirty = false;
    persisting = asks_to_persist;
  }

  // Of a kernel that takes about that long, and now and then much longer.
  void launch_lasting(double seconds) {
    reading.seconds += seconds * std::normal_distribution(1.0, 0.01)(random);
    if (std::bernoulli_distribution(0.02)(random)) reading.seconds += 40e-6;
  }

  std::size_t l2_bytes = std::size_t{50} << 20;
  std::deque<double> clocks{1};
  double tick = 0, start_jitter = 0, started = 0;
  bool cached = false, dirty = false, persisting = false, asks_to_persist = false;
  bool idle = false, gated = false, loaded = false, synchronises = false;
  int long_spins = 0, deadlocks = 0, readings = 0;
  Reading reading;
  std::mt19937_64 random{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp): a test must repeat
};

}  // namespace tunewright
