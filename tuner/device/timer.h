#pragma once

#include <cstddef>
#include <optional>

namespace tunewright::inline device {

struct Reading {
  double seconds = 0;
  std::optional<double> clock_ratio;  // the clock around the reading, over the device's nominal one
  bool gate_timed_out = false;
};

// The steps of a reading on one device. Sampler puts them in order.
class Timer {
 public:
  virtual ~Timer() = default;

  virtual std::size_t cache_bytes() const = 0;

  // Lets the cache evict lines that a kernel has asked it to keep (CUDA's persisting L2 accesses).
  virtual void reset_persisting_lines() {}

  // Leaves none of the work's data in a cache of `bytes`.
  virtual void flush_cache(std::size_t bytes) = 0;

  // A flush that writes leaves the cache full of dirty lines, and the work would pay for writing
  // them back. This replaces them with clean ones.
  virtual void clean_cache(std::size_t /*bytes*/) {}

  // A gate holds the device until stop(), so that the time to queue the work is not counted. Work
  // that waits for the device would wait for ever behind it, so it gives up after a while, which
  // the reading then says. The timed part starts `delay_seconds` after a tick of the clock.
  virtual void start(bool gated, double delay_seconds) = 0;

  // Opens the gate and waits for the work.
  virtual Reading stop() = 0;

  // Keeps the device busy for about that long, with light work.
  virtual void spin(double seconds);

  // The step in which readings advance. Unless the device says, it is found by timing short spins.
  virtual double tick_seconds();
};

}  // namespace tunewright::inline device
