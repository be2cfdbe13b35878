#pragma once

#include <functional>

#include "tuner/timing/timer.h"

namespace tunewright {

struct Work {
  std::function<void()> restore;  // untimed, before every launch
  std::function<void()> launch;
  bool cold = true;
};

// What earlier launches of the same work showed.
struct WorkHistory {
  bool warmed_up = false;
  int gate_timeouts = 0;  // in a row
};

struct Sample {
  double seconds = 0;      // finite and positive
  bool throttled = false;  // the clock was low, and waiting did not bring it back
};

class Sampler {
 public:
  explicit Sampler(Timer& timer) : timer_(timer) {}

  // Throws VariantFailure if the device gives no usable time.
  Sample take(const Work& work, WorkHistory& history);

 private:
  Reading read(const Work& work, bool gated);

  Timer& timer_;
  // The best clock that can be had now. It drops where a card stays slow, as with locked clocks,
  // so that not every sample waits for it.
  double usual_clock_ = 1;
};

}  // namespace tunewright
