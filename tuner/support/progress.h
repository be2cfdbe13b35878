#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace tunewright::inline support {

struct Progress {
  std::string subject;  // the kernel and workload
  std::string_view phase;
  std::size_t done = 0;
  std::size_t total = 0;
  std::optional<double> seconds_left;  // of the whole command
  std::string best;
  std::optional<double> best_ms;
  std::optional<double> default_ms;
};

struct Listener {
  std::function<void(const Progress&)> progress;
  std::function<void(const std::string&)> warn;
};

}  // namespace tunewright::inline support
