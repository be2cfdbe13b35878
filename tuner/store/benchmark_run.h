// One run of a benchmark program, whichever library wrote its file.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tuner/store/run_source.h"

namespace tunewright::inline store {

// The metric that every measured benchmark has.
inline const std::string kRealTime = "real_time";
// NVBench's mean, where the real time is its median. Older versions give only a mean.
inline const std::string kMeanTime = "mean_time";

struct BenchmarkResult {
  enum class Status { measured, failed, skipped };

  std::string name;
  std::string device;
  Status status = Status::measured;
  std::string message;
  std::map<std::string, double> metrics;  // finite medians; times are in nanoseconds
  std::vector<double> times_ns;           // of the repetitions, if the file has them
  std::string label;
  // What a file without repetitions says of them.
  std::size_t summarised_count = 0;
  double relative_deviation = 0;
  double relative_deviation_of_mean = 0;  // goes with kMeanTime
};

struct DeviceSetup {
  std::string toolkit;
  std::string driver;
  std::string cache;
};

struct BenchmarkRun {
  std::string date;  // as the file has it
  std::string commit;
  std::string context;  // JSON
  RunSource source;
  // A device's name is empty where the file does not give it.
  std::map<std::string, DeviceSetup> devices;
  std::string machine;  // what can be said of such a device
  std::vector<BenchmarkResult> results;
};

}  // namespace tunewright::inline store
