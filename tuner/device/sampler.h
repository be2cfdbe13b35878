#pragma once

#include <functional>

#include "tuner/device/timer.h"
#include "tuner/judge/conditions.h"

namespace tunewright::inline device {

struct Work {
  std::function<void()> restore;  // untimed, before every launch
  std::function<void()> launch;
  bool cold = true;
};

// What earlier launches of the same work showed.
struct WorkHistory {
  bool warmed_up = false;
  int gate_timeouts = 0;      // in a row
  double single_seconds = 0;  // of one launch alone, if it is timed in a graph
};

class Sampler {
 public:
  explicit Sampler(Timer& timer) : timer_(timer), stated_tick_seconds_(timer.tick_seconds()) {}

  // The time of one launch. Where that is only a few ticks of the clock, it is the mean of several
  // launches, each of which starts at another point of a tick. Throws VariantFailure if the device
  // gives no usable time, and EnvironmentError if its clock is too coarse for the work.
  Sample take(const Work& work, WorkHistory& history);

 private:
  Reading read(const Work& work, bool gated);
  double read_until_sound(const Work& work, WorkHistory& history, Conditions& conditions);

  Timer& timer_;
  double stated_tick_seconds_;
  double tick_seconds_ = stated_tick_seconds_;
  double phase_ = 0;  // of the last reading's start, as a fraction of a tick
  // The best clock that can be had now. It drops where a card stays slow, as with locked clocks,
  // so that not every sample waits for it.
  double usual_clock_ = 1;
};

}  // namespace tunewright::inline device
