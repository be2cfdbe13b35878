// The verdict on a whole history. It points into the History that it was made from.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tuner/store/history.h"
#include "tuner/track/findings.h"

namespace tunewright::track {

struct JudgedSeries {
  const History::Benchmark* benchmark = nullptr;
  const History::Series* series = nullptr;
  Metric metric;
  bool current = false;    // it has a value in its device's last run, and the device is in use
  bool left_idle = false;  // the same, but the device is out of use; its regressions stay open
  std::vector<Change> changes;
  std::vector<Finding> findings;
};

// A benchmark that the last run should have measured.
struct Absence {
  const History::Benchmark* benchmark = nullptr;
  std::size_t run = 0;
  bool failed = false;
  std::string message;
};

struct Check {
  std::vector<JudgedSeries> series;
  std::vector<Absence> absences;
  std::vector<std::string> idle_devices;

  std::size_t count(Finding::Status status) const;
  // The current series that are too short to show a change.
  std::size_t count_young() const;
  bool passed() const { return absences.empty() && count(Finding::Status::regression) == 0; }
};

Check check_history(const History& history, const std::vector<Metric>& metrics);

}  // namespace tunewright::track
