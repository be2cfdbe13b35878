#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "tuner/support/clock.h"

namespace tunewright::inline evaluate {

// What a lane does, or waits for. An idle one waits for other lanes.
enum class Activity { compiling, verifying, timing, confirming, searching, storing, idle, other };
inline constexpr std::array<std::string_view, 8> kActivityNames{
    "compiling", "verifying", "timing", "confirming", "searching", "storing", "idle", "other"};

using SecondsByActivity = std::array<double, kActivityNames.size()>;

// Books every moment of a thread to one activity: that of the innermost entry.
class TimeSheet {
 public:
  static TimeSheet& of_this_thread() {
    thread_local TimeSheet sheet;
    return sheet;
  }

  class Scope {
   public:
    explicit Scope(Activity activity) : outer_(of_this_thread().turn_to(activity)) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { of_this_thread().turn_to(outer_); }

   private:
    Activity outer_;
  };

  // For a part of the current entry that was spent on something else.
  void rebook(double seconds, Activity activity) {
    seconds_[static_cast<std::size_t>(current_)] -= seconds;
    seconds_[static_cast<std::size_t>(activity)] += seconds;
  }

  const SecondsByActivity& seconds() {
    turn_to(current_);
    return seconds_;
  }

 private:
  Activity turn_to(Activity next) {
    const double now = now_seconds();
    seconds_[static_cast<std::size_t>(current_)] += now - std::exchange(since_, now);
    return std::exchange(current_, next);
  }

  SecondsByActivity seconds_{};
  Activity current_ = Activity::other;
  double since_ = now_seconds();
};

}  // namespace tunewright::inline evaluate
