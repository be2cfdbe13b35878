#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "tuner/support/clock.h"

namespace tunewright {

// What the coordinator does, or waits for.
enum class Activity { compiling, verifying, timing, confirming, searching, storing, other };
inline constexpr std::array<std::string_view, 7> kActivityNames{
    "compiling", "verifying", "timing", "confirming", "searching", "storing", "other"};

using SecondsByActivity = std::array<double, kActivityNames.size()>;

// Books every moment of a run to one activity: that of the innermost entry.
class TimeSheet {
 public:
  class Entry {
   public:
    Entry(TimeSheet& sheet, Activity activity) : sheet_(sheet), outer_(sheet.turn_to(activity)) {}
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry() { sheet_.turn_to(outer_); }

   private:
    TimeSheet& sheet_;
    Activity outer_;
  };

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

}  // namespace tunewright
