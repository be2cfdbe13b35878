// What wrote a benchmark run, and what that means for its names and numbers. A history stores both
// as the file had them, so these rules also hold for runs that were added long ago.
#pragma once

#include <json/forwards.h>

#include <array>
#include <optional>
#include <string>

namespace tunewright::inline store {

// No clock resolves less, over any number of iterations. A loop that was optimised away takes less.
inline constexpr double kLeastNanoseconds = 1e-3;

struct RunSource {
  std::string program;  // its path; empty if the file does not say
  bool is_nvbench = false;
  std::string library;  // Google Benchmark's version; empty before 1.8.4

  static RunSource of_context(const Json::Value& context);

  // Nothing if `library` is no version that Google Benchmark has had.
  std::optional<std::array<int, 3>> library_version() const;
};

// Google Benchmark has changed twice what its numbers mean for a benchmark with several threads.
// This is the factor that turns a value from `from` into what `to` would have reported.
double conversion_factor(const RunSource& from, const RunSource& to, const std::string& benchmark,
                         const std::string& metric);

// "scan/T=I32" for NVBench's "scan/Device=1 T=I32".
std::string without_device_index(const std::string& benchmark);

// Whether its values are nanoseconds.
bool is_time(const std::string& metric);

}  // namespace tunewright::inline store
