// Other data for a call's buffers than a trial has.
#pragma once

#include "tuner/device/call.h"

namespace tunewright::inline device {

struct CheckData {
  // What outputs and scratch hold before a launch. Any one value is the identity of some
  // operation, as NaN is of fmax, and would hide a kernel that reads them before it writes.
  enum class Poison { usual, high, low };

  int draw = 0;  // of the random inputs; a trial has 0
  Poison poison = Poison::usual;
  // Inputs from the middle of their range, with one element far above and one far below. The
  // maximum of many uniform numbers is always the same, but that of these depends on one element.
  // Draws 0 and 1 have no outliers, 2 has the high one last, and 3 has it first.
  bool outliers = false;
  bool uses_capture = true;  // where the workload has one
};

inline constexpr int kFirstDrawWithOutliers = 2;

// Whether each draw gives the buffer other content.
bool is_drawn_at_random(const BoundArgument& argument);
bool can_have_outliers(const BoundArgument& argument);

void apply(const CheckData& data, Call& call);

}  // namespace tunewright::inline device
