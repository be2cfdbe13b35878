#pragma once

#include <cstddef>

namespace tunewright {

struct Reading {
  double seconds = 0;
  double clock_ratio = 1;  // the clock around the sample, over the device's nominal one
  bool gate_timed_out = false;
};

// The steps of a sample on one device. Sampler puts them in order.
class Timer {
 public:
  virtual ~Timer() = default;

  virtual std::size_t cache_bytes() const = 0;

  // Leaves none of the work's data in a cache of `bytes`.
  virtual void flush_cache(std::size_t bytes) = 0;

  // A gate holds the device until stop(), so that the time to queue the work is not counted.
  virtual void start(bool gated) = 0;

  // Opens the gate and waits for the work.
  virtual Reading stop() = 0;

  virtual void pause(double seconds);
};

}  // namespace tunewright
